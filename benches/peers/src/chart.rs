//! An SVG chart of how many times as fast Stoa is as the best peer.
//!
//! It has no background, and only colours that read on both white and black.

use race::duration;

use crate::report::Standings;

const TEXT: &str = "#768390";
const AHEAD: &str = "#2a9d8f";
const BEHIND: &str = "#e76f51";

const WIDTH: f64 = 840.0;
const TOP: f64 = 84.0;
const ROW: f64 = 25.0;
/// Where the bars may be.
const PLOT: [f64; 2] = [160.0, 540.0];
/// The ends of the logarithmic axis. A bar that would pass one stops there.
const RATIOS: [f64; 2] = [0.5, 32.0];

pub fn draw(results: &[Standings]) -> String {
    let bottom = TOP + ROW * results.len() as f64;
    let height = bottom + 30.0;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img"
  font-family="-apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13" fill="{TEXT}">"#
        ),
        "<title>Stoa against the fastest peer on each workload</title>".into(),
        text(8.0, 24.0, r#"font-size="17" font-weight="600""#, "Stoa against the fastest peer on each workload"),
        text(8.0, 44.0, "", "The peer's median time divided by Stoa's, on a logarithmic scale. Longer is better."),
        text(660.0, TOP - 8.0, r#"text-anchor="end" font-weight="600""#, "Stoa"),
        text(738.0, TOP - 8.0, r#"text-anchor="end" font-weight="600""#, "Peer"),
    ];
    for ratio in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let (x, opacity) = (x_of(ratio), if ratio == 1.0 { 0.9 } else { 0.2 });
        parts.push(format!(r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{TEXT}" stroke-opacity="{opacity}"/>"#));
        parts.push(text(x, bottom + 18.0, r#"text-anchor="middle" font-size="12""#, &format!("{ratio}×")));
    }
    for (index, standings) in results.iter().enumerate() {
        parts.extend(row(standings, TOP + ROW * index as f64));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn row(standings: &Standings, top: f64) -> [String; 6] {
    let (ratio, peer, baseline) = (standings.ratio(), standings.best_peer(), top + 17.0);
    let colour = if ratio >= 1.0 { AHEAD } else { BEHIND };
    let (left, right) = (x_of(ratio.min(1.0)), x_of(ratio.max(1.0)));
    let decimals = usize::from(ratio < 10.0) + usize::from(ratio < 2.0);
    [
        text(8.0, baseline, "", standings.workload.name),
        format!(
            r#"<rect x="{left:.1}" y="{}" width="{:.1}" height="15" rx="2" fill="{colour}"/>"#,
            top + 5.0,
            right - left
        ),
        text(right + 6.0, baseline, &format!(r#"font-weight="600" fill="{colour}""#), &format!("{ratio:.decimals$}×")),
        text(660.0, baseline, r#"text-anchor="end""#, &duration(standings.stoa().ns)),
        text(738.0, baseline, r#"text-anchor="end""#, &duration(peer.ns)),
        text(750.0, baseline, "", peer.library.trim_end_matches("_sparse")),
    ]
}

fn x_of(ratio: f64) -> f64 {
    let ([low, high], [left, right]) = (RATIOS, PLOT);
    left + (right - left) * (ratio.clamp(low, high) / low).log(high / low)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y}" {style}>{content}</text>"#)
}
