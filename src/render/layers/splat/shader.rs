//! The text of the compute shaders, and the numbers that it shares with their dispatch.

use std::fmt::Write;

use wgpu::{VertexBufferLayout, VertexFormat};

use crate::render::fields::FieldBinding;
use crate::render::view::PRELUDE;

/// The words kept for each pixel: a floor, a depth and eight edges.
pub const PLANES: u32 = 10;
/// The further words that carry a pixel's colour from one batch to the next, if there are several.
pub const SUM_PLANES: u32 = 4;
/// The side of a tile, in pixels.
pub const TILE: u32 = 4;
/// The threads in a workgroup.
pub const GROUP: u32 = 256;
/// The workgroups in a row of `mark_small`, which has rows because one dimension ends at 65,535.
pub const ROW_GROUPS: u32 = 64;
/// The workgroups that share a large circle.
pub const TEAM_GROUPS: u32 = 4;
/// The large circles that are marked at a time.
pub const TEAMS: u32 = 256;
/// The binding of the first stream. The others follow it.
const FIRST_STREAM: usize = 5;

/// Adds the compute shaders to `quads`, the layer's complete shader, whose vertex buffers are `streams`.
pub fn complete(bindings: &[FieldBinding], quads: &str, streams: &[Option<VertexBufferLayout<'_>>]) -> String {
    let mut shader = [quads, include_str!("splat.wgsl"), PRELUDE].join("\n");
    let constants = [
        ("PLANES", PLANES),
        ("TILE", TILE),
        ("GROUP", GROUP),
        ("ROW_GROUPS", ROW_GROUPS),
        ("TEAM_GROUPS", TEAM_GROUPS),
        ("TEAMS", TEAMS),
    ];
    for (name, value) in constants {
        _ = writeln!(shader, "const {name} = {value}u;");
    }

    let mut members = Vec::new();
    for (binding, stream) in (FIRST_STREAM..).zip(streams.iter().flatten()) {
        _ = writeln!(shader, "@group(0) @binding({binding}) var<storage> stream_{binding}: array<u32>;");
        for attribute in stream.attributes {
            let word = |byte| format!("stream_{binding}[index * {}u + {}u]", stream.array_stride / 4, byte / 4);
            let words =
                Vec::from_iter((attribute.offset..).take(attribute.format.size() as usize).step_by(4).map(word));
            // The flag of a gap follows the layer's own bindings.
            let ty = bindings.get(members.len()).map_or("u32", |binding| binding.format.wgsl);
            members.push(match &words[..] {
                [word] if attribute.format == VertexFormat::Unorm8x4 => format!("unpack4x8unorm({word})"),
                [word] => format!("bitcast<{ty}>({word})"),
                _ => format!("bitcast<{ty}>(vec{}u({}))", words.len(), words.join(", ")),
            });
        }
    }
    format!("{shader}fn instance_at(index: u32) -> Instance {{ return Instance({}); }}", members.join(", "))
}
