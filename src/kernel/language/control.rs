//! The translation of branches and jumps.
//!
//! WGSL has no labels, and its `break` leaves one loop or switch. A longer jump sets the variable `jump` and breaks,
//! and after each construct that it passes through, a test of that variable carries it on.

use super::translator::{Flow, Stop, Translator};
use super::tree::{Arm, Expr, Label};
use super::value::Value;
use crate::kernel::ops::Builtin;

/// A WGSL loop or switch that is open.
pub struct Frame {
    label: Label,
    join: Join,
    /// The jumps to outer frames that pass through it.
    passing: Vec<Jump>,
}

/// The variables in which paths that meet leave their value. There are none until a path arrives.
type Join = Option<Value>;

#[derive(Clone, Copy, PartialEq)]
struct Jump {
    /// The position of the frame.
    target: usize,
    is_continue: bool,
}

impl Jump {
    fn code(self) -> usize {
        2 * self.target + 1 + usize::from(self.is_continue)
    }

    fn statement(self) -> &'static str {
        if self.is_continue { "continue;" } else { "break;" }
    }
}

/// `None` if control has gone elsewhere.
pub fn reached<T>(outcome: Flow<T>) -> Flow<Option<T>> {
    if let Err(Stop::Diverged) = outcome { Ok(None) } else { outcome.map(Some) }
}

impl Translator {
    /// Translates one of the paths that meet at `join`.
    fn path(&mut self, join: &mut Join, expr: &Expr) -> Flow<()> {
        reached(self.expr(expr))?.map_or(Ok(()), |value| self.arrive(join, &value))
    }

    fn arrive(&mut self, join: &mut Join, value: &Value) -> Flow<()> {
        let variables = join.get_or_insert_with(|| self.declare(value));
        self.store(variables, value)
    }

    pub fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Flow {
        let (condition, mut join) = (self.expr_code(condition)?, None);
        self.line(format_args!("if {condition} {{"));
        self.path(&mut join, then)?;
        self.line("} else {");
        self.path(&mut join, otherwise)?;
        self.line("}");
        join.ok_or(Stop::Diverged)
    }

    pub fn choose(&mut self, subject: &Expr, arms: &[Arm]) -> Flow {
        let (subject, mut join) = (self.place(subject)?, None);
        let is_open = self.variable(Builtin::BOOL, "true");
        for Arm { pattern, guard, body } in arms {
            let matches = self.test(pattern, &subject)?;
            self.line(format_args!("if {is_open} && {matches} {{"));
            self.bind(pattern, &subject)?;
            if let Some(guard) = reached(guard.as_ref().map_or(Ok("true".into()), |guard| self.expr_code(guard)))? {
                self.line(format_args!("if {guard} {{\n{is_open} = false;"));
                self.path(&mut join, body)?;
                self.line("}");
            }
            self.line("}");
        }
        join.ok_or(Stop::Diverged)
    }

    pub fn breakable(&mut self, label: Label, body: &Expr) -> Flow {
        let join = self.frame(label, "switch 0u { default {", "} }", |this| {
            let value = this.expr(body)?;
            this.arrive_at(this.frames.len() - 1, &value)
        })?;
        join.ok_or(Stop::Diverged)
    }

    pub fn repeat(&mut self, label: Label, body: &Expr) -> Flow {
        self.program.has_loop = true;
        let mut has_exit = false;
        let join = self.frame(label, "loop {", "}", |this| {
            reached(this.place(body))?;
            has_exit = this.frames.last().is_some_and(|frame| frame.join.is_some() || !frame.passing.is_empty());
            Ok(())
        })?;
        if has_exit { join.ok_or(Stop::Diverged) } else { self.refuse("run a loop that has no way out") }
    }

    /// Translates `body` between `open` and `close`, which a `break` leaves.
    pub fn frame(
        &mut self,
        label: Label,
        open: &str,
        close: &str,
        body: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<Join> {
        self.line(open);
        self.frames.push(Frame { label, join: None, passing: Vec::new() });
        reached(body(self))?;
        let Frame { join, passing, .. } = self.frames.pop().expect("it was pushed above");
        self.line(close);
        for jump in passing {
            let step =
                if self.is_innermost(jump) { format!("jump = 0u; {}", jump.statement()) } else { self.pass(jump) };
            self.line(format_args!("if jump == {}u {{ {step} }}", jump.code()));
        }
        Ok(join)
    }

    pub fn break_with(&mut self, label: Label, value: &Expr) -> Flow {
        let (value, target) = (self.expr(value)?, self.target(label));
        self.arrive_at(target, &value)?;
        self.jump(Jump { target, is_continue: false })
    }

    pub fn continue_loop(&mut self, label: Label) -> Flow {
        self.jump(Jump { target: self.target(label), is_continue: true })
    }

    /// A caller may have the same label, but its frames are further out.
    fn target(&self, label: Label) -> usize {
        self.frames.iter().rposition(|frame| frame.label == label).expect("a jump is inside its target")
    }

    fn arrive_at(&mut self, target: usize, value: &Value) -> Flow<()> {
        let mut join = self.frames[target].join.take();
        self.arrive(&mut join, value)?;
        self.frames[target].join = join;
        Ok(())
    }

    fn jump(&mut self, jump: Jump) -> Flow {
        let code = if self.is_innermost(jump) {
            jump.statement().into()
        } else {
            format!("jump = {}u; {}", jump.code(), self.pass(jump))
        };
        self.line(code);
        Err(Stop::Diverged)
    }

    fn is_innermost(&self, jump: Jump) -> bool {
        jump.target + 1 == self.frames.len()
    }

    /// The statement that takes `jump` out of the innermost frame, which is not its target.
    fn pass(&mut self, jump: Jump) -> String {
        let passing = &mut self.frames.last_mut().expect("a jump is inside its target").passing;
        if !passing.contains(&jump) {
            passing.push(jump);
        }
        "break;".into()
    }
}
