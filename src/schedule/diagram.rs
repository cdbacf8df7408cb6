//! Prints a plan as a Mermaid flowchart.

use std::fmt::{self, Write};

use super::Schedule;
use super::graph::NodeKind;
use super::plan::{Segment, WaitReason};
use crate::world::short_name;

impl Schedule {
    /// Writes a subgraph. The schedule must have been prepared.
    pub fn write_mermaid(&self, title: &str, out: &mut String) -> fmt::Result {
        let segments = self.plan.as_ref().map_or(&[][..], |plan| &plan.segments);
        writeln!(out, "  subgraph {title}")?;
        for (index, segment) in segments.iter().enumerate() {
            self.write_steps(title, segment, out)?;
            let next = segments.get(index + 1);
            if !segment.ends_in_flush && next.is_none() {
                continue;
            }
            let barrier = format!("{title}_barrier{index}");
            writeln!(out, "    {barrier}([\"{}\"])", if segment.ends_in_flush { "flush" } else { "&mut World" })?;
            for last in segment.steps.iter().filter(|step| step.successors.is_empty()) {
                writeln!(out, "    {title}{} --> {barrier}", last.node)?;
            }
            for first in next.iter().flat_map(|next| &next.steps).filter(|step| step.predecessors.is_empty()) {
                writeln!(out, "    {barrier} --> {title}{}", first.node)?;
            }
        }
        writeln!(out, "  end")
    }

    fn write_steps(&self, title: &str, segment: &Segment, out: &mut String) -> fmt::Result {
        for step in &segment.steps {
            let node = &self.nodes[step.node];
            let text = format!("{}: {}", label(node.stage.name), label(node.name));
            let shape = match node.kind {
                NodeKind::System => format!("[\"{text}\"]"),
                NodeKind::Condition => format!("{{{{\"{text}\"}}}}"),
                NodeKind::Dummy => "((all))".to_owned(),
            };
            writeln!(out, "    {title}{}{shape}", step.node)?;
            for &(earlier, reason) in step.predecessors.iter().rev() {
                let arrow = match reason {
                    WaitReason::Order => "-.->|order|".to_owned(),
                    WaitReason::Condition => "-.->|if|".to_owned(),
                    WaitReason::Fused => "==>|fused|".to_owned(),
                    WaitReason::Conflict(subject) => format!("-->|\"{}\"|", label(subject)),
                };
                writeln!(out, "    {title}{} {arrow} {title}{}", segment.steps[earlier].node, step.node)?;
            }
        }
        Ok(())
    }
}

/// Mermaid would read angle brackets as HTML.
fn label(name: &str) -> String {
    short_name(name).replace('<', "#lt;").replace('>', "#gt;").replace('"', "#quot;")
}
