//! The translation of patterns.

use super::translator::{Flow, Translator};
use super::tree::{Expr, Pattern};
use super::value::{Group, Value};

/// Whether a binding borrows mutably, or `None` if it moves. It starts to borrow where a pattern passes a reference.
type Mode = Option<bool>;

impl Translator {
    /// A WGSL expression for whether `value` matches.
    pub fn test(&mut self, pattern: &Pattern, value: &Value) -> Flow<String> {
        let (tests, operator) = match pattern {
            Pattern::Any | Pattern::Rest => return Ok("true".into()),
            Pattern::Bind { inner, .. } | Pattern::Deref(inner) | Pattern::Coerced(_, inner) => {
                return self.test(inner, value);
            }
            Pattern::Equal(constant) => {
                let constant = self.bound(constant, value)?;
                return self.matches_constant(value, &constant);
            }
            Pattern::Range(range) => {
                let start = range.start.map(|start| self.bound(start, value)).transpose()?;
                let end = range.end.map(|end| self.bound(end, value)).transpose()?;
                return self.is_between(value, start, end, range.is_inclusive);
            }
            Pattern::Either(cases) => (cases.iter().map(|case| (case, value.clone())).collect(), " || "),
            Pattern::Parts(_) | Pattern::Fields(_) => (self.parts(pattern, value)?, " && "),
        };
        let tests = tests.iter().map(|(pattern, value)| self.test(pattern, value)).collect::<Flow<Vec<_>>>()?;
        Ok(if tests.is_empty() { "true".into() } else { format!("({})", tests.join(operator)) })
    }

    /// A literal or a constant that is matched against `subject`.
    fn bound(&mut self, bound: &Expr, subject: &Value) -> Flow {
        match (bound, subject.primitive()) {
            (Expr::Integer(value, None), Some(primitive)) => self.integer(primitive, *value),
            (Expr::Integer(_, None), None) => self.refuse(format_args!("use `{}`", subject.type_name())),
            _ => self.expr(bound),
        }
    }

    /// Each pattern within one that takes `value` apart, with its part.
    fn parts(&self, pattern: &Pattern, value: &Value) -> Flow<Vec<(&'static Pattern, Value)>> {
        match (pattern, value.peeled()) {
            (&Pattern::Fields(fields), _) => {
                fields.iter().map(|(name, inner)| Ok((inner, self.field(value, name)?))).collect()
            }
            (&Pattern::Parts(patterns), Value::Group(_, parts)) => {
                let rest =
                    patterns.iter().position(|pattern| matches!(pattern, Pattern::Rest)).unwrap_or(patterns.len());
                let before = patterns[..rest].iter().zip(parts.iter().cloned());
                let after = patterns.iter().skip(rest + 1).rev().zip(parts.iter().rev().cloned());
                Ok(before.chain(after).collect())
            }
            _ => self.refuse(format_args!("use `{}`", value.type_name())),
        }
    }

    /// Binds the names of a pattern that `value` matches.
    pub fn bind(&mut self, pattern: &Pattern, value: &Value) -> Flow<()> {
        self.bind_in(None, pattern, value)
    }

    fn bind_in(&mut self, mut mode: Mode, pattern: &Pattern, mut value: &Value) -> Flow<()> {
        match *pattern {
            Pattern::Any | Pattern::Rest | Pattern::Equal(_) | Pattern::Range(_) | Pattern::Either(_) => Ok(()),
            Pattern::Bind { id, is_ref, is_mut, inner } => {
                let bound = match (is_ref, is_mut, mode) {
                    (true, is_mutable, _) | (false, false, Some(is_mutable)) => self.borrow(is_mutable, value)?,
                    (false, true, _) => self.copy_to_variables(value)?,
                    (false, false, None) => self.read(value)?,
                };
                self.call().bindings[id] = Some(bound);
                self.bind_in(mode, inner, value)
            }
            Pattern::Deref(inner) => self.bind_in(None, inner, &self.deref(value)?),
            Pattern::Coerced(shape, inner) => {
                let value = self.coerce(value, &self.shape(shape))?;
                self.bind_in(mode, inner, &value)
            }
            Pattern::Parts(_) | Pattern::Fields(_) => {
                while let Value::Group(Group::Reference { is_mutable }, target) = value {
                    (mode, value) = (Some(*is_mutable && mode != Some(false)), &target[0]);
                }
                self.parts(pattern, value)?.iter().try_for_each(|(inner, part)| self.bind_in(mode, inner, part))
            }
        }
    }
}
