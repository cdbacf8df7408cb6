//! Lowering of blocks, branches and loops.

use std::mem;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block, Expr, ExprForLoop, ExprMethodCall, Item, Label, Lifetime, Local, Pat, Result, Stmt};

use super::calls::bare;
use super::expressions::NO_OPTION;
use super::function::{Lowering, next};
use super::patterns::Refutable;
use super::{optional, refusal};

/// Something that a jump can leave.
pub struct Target {
    id: usize,
    kind: TargetKind,
    name: Option<Lifetime>,
    is_used: bool,
}

#[derive(PartialEq)]
enum TargetKind {
    Function,
    Loop,
    Block,
}

fn unit() -> TokenStream {
    quote!(Expr::Tuple(&[]))
}

impl Lowering {
    pub fn body(&mut self, body: &mut Block) -> Result<TokenStream> {
        self.breakable(TargetKind::Function, None, body)
    }

    pub fn control(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        Ok(match expr {
            Expr::Block(block) if block.label.is_none() => self.block(&mut block.block)?,
            Expr::Block(block) => self.breakable(TargetKind::Block, block.label.as_ref(), &mut block.block)?,
            Expr::If(branch) => {
                let (condition, then) = (self.value(&mut branch.cond)?, self.block(&mut branch.then_branch)?);
                let otherwise = self.value_or_unit(branch.else_branch.as_mut().map(|(_, otherwise)| otherwise))?;
                quote!(Expr::If(&#condition, &#then, &#otherwise))
            }
            Expr::Match(choice) => {
                let subject = self.expr(&mut choice.expr)?;
                let arms = choice.arms.iter_mut().map(|arm| {
                    refuse_conditions(&arm.attrs)?;
                    self.arm(&mut arm.pat, &mut arm.body)
                });
                let arms = arms.collect::<Result<Vec<_>>>()?;
                quote!(Expr::Match(&#subject, &[#(#arms),*]))
            }
            Expr::Loop(forever) => {
                let jumps = self.counts.jumps;
                let (Target { id, .. }, body) =
                    self.within(TargetKind::Loop, forever.label.as_ref(), |this| this.block(&mut forever.body))?;
                if self.counts.jumps == jumps {
                    return Err(refusal(forever.loop_token, "run a loop that has no way out"));
                }
                quote!(Expr::Loop(#id, &#body))
            }
            Expr::While(repeat) => {
                let (Target { id, .. }, (condition, body)) =
                    self.within(TargetKind::Loop, repeat.label.as_ref(), |this| {
                        Ok((this.value(&mut repeat.cond)?, this.block(&mut repeat.body)?))
                    })?;
                let unit = unit();
                quote!(Expr::Loop(#id, &Expr::If(&#condition, &#body, &Expr::Break(#id, &#unit))))
            }
            Expr::ForLoop(each) => self.for_loop(each)?,
            Expr::Break(jump) => {
                let id = self.target(&jump.break_token, jump.label.as_ref(), &TargetKind::Loop)?;
                let value = self.value_or_unit(jump.expr.as_mut())?;
                quote!(Expr::Break(#id, &#value))
            }
            Expr::Continue(jump) => {
                let id = self.target(&jump.continue_token, jump.label.as_ref(), &TargetKind::Loop)?;
                quote!(Expr::Continue(#id))
            }
            Expr::Return(jump) => {
                let id = self.target(&jump.return_token, None, &TargetKind::Function)?;
                let value = self.value_or_unit(jump.expr.as_mut())?;
                quote!(Expr::Break(#id, &#value))
            }
            Expr::Const(block) => return Err(refusal(block.const_token, "use a `const` block: name the constant")),
            Expr::Let(_) => return Err(refusal(expr, "use `if let` or `while let`: use `match` or `matches!`")),
            Expr::Closure(_) => return Err(refusal(expr, "use a closure: write a function with `#[kernel]`")),
            Expr::Range(_) => return Err(refusal(expr, "keep a range as a value: write it where it is used")),
            Expr::Try(_) => return Err(refusal(expr, NO_OPTION)),
            Expr::Unsafe(block) => return Err(refusal(block.unsafe_token, "use `unsafe`")),
            _ => return Err(refusal(expr, "use this kind of expression")),
        })
    }

    fn value_or_unit(&mut self, expr: Option<&mut Box<Expr>>) -> Result<TokenStream> {
        expr.map_or_else(|| Ok(unit()), |expr| self.value(expr))
    }

    pub fn arm(&mut self, pattern: &mut Pat, body: &mut Expr) -> Result<TokenStream> {
        let (pattern, guard) = match pattern {
            Pat::Guard(guarded) => (&mut *guarded.pat, Some(&mut guarded.guard)),
            pattern => (pattern, None),
        };
        self.scoped(|this| {
            let pattern = this.pattern(pattern, Refutable::Yes)?;
            let guard = optional(guard.map(|guard| this.value(guard)).transpose()?);
            let body = this.value(body)?;
            Ok(quote!(Arm { pattern: #pattern, guard: #guard, body: #body }))
        })
    }

    fn block(&mut self, block: &mut Block) -> Result<TokenStream> {
        self.scoped(|this| {
            let (mut statements, mut tail) = (Vec::new(), None);
            for statement in &mut block.stmts {
                statements.extend(tail.take());
                if let Stmt::Macro(call) = statement {
                    let expr = Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() });
                    *statement = Stmt::Expr(expr, call.semi_token);
                }
                match statement {
                    Stmt::Local(local) => statements.push(this.let_statement(local)?),
                    Stmt::Item(item @ (Item::Const(_) | Item::Use(_) | Item::Type(_))) => {
                        item.to_tokens(&mut this.facts)
                    }
                    Stmt::Expr(expr, semicolon) => {
                        refuse_conditions(&leading_attributes(expr)?)?;
                        let tree = this.value(expr)?;
                        if semicolon.is_some() { statements.push(tree) } else { tail = Some(tree) }
                    }
                    _ => return Err(refusal(statement, "declare this in its body: move it out of the function")),
                }
            }
            let tail = tail.unwrap_or_else(unit);
            Ok(quote!(Expr::Block(&[#(#statements),*], &#tail)))
        })
    }

    fn let_statement(&mut self, Local { attrs, pat, init, .. }: &mut Local) -> Result<TokenStream> {
        refuse_conditions(attrs)?;
        let value = match init {
            Some(syn::LocalInit { diverge: Some((word, _)), .. }) => {
                return Err(refusal(word, "use `let` with `else`: use `match`"));
            }
            Some(init) if matches!(pat, Pat::Ident(name) if name.by_ref.is_none()) => Some(self.value(&mut init.expr)?),
            Some(init) => Some(self.expr(&mut init.expr)?),
            None => None,
        };
        let pattern = self.pattern(pat, Refutable::No)?;
        Ok(value.map_or_else(unit, |value| quote!(Expr::Let(#pattern, &#value))))
    }

    fn breakable(&mut self, kind: TargetKind, label: Option<&Label>, block: &mut Block) -> Result<TokenStream> {
        let (Target { id, is_used, .. }, body) = self.within(kind, label, |this| this.block(block))?;
        Ok(if is_used { quote!(Expr::Breakable(#id, &#body)) } else { body })
    }

    fn within<T>(
        &mut self,
        kind: TargetKind,
        label: Option<&Label>,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Target, T)> {
        let name = label.map(|label| label.name.clone());
        self.targets.push(Target { id: next(&mut self.counts.labels), kind, name, is_used: false });
        let tree = lower(self)?;
        Ok((self.targets.pop().expect("it was pushed above"), tree))
    }

    /// What has this label, or else the innermost of this kind.
    fn target(&mut self, jump: &impl ToTokens, label: Option<&Lifetime>, kind: &TargetKind) -> Result<usize> {
        let is_meant = |target: &&mut Target| label.map_or(target.kind == *kind, |_| target.name.as_ref() == label);
        let target = self.targets.iter_mut().rfind(is_meant).ok_or_else(|| refusal(jump, "jump from here"))?;
        target.is_used = true;
        self.counts.jumps += 1;
        Ok(target.id)
    }

    fn for_loop(&mut self, ExprForLoop { label, pat, expr, body, .. }: &mut ExprForLoop) -> Result<TokenStream> {
        let mut walk = Walk::default();
        let source = self.iterator(expr, &mut walk)?;
        let (Target { id, .. }, (pattern, body)) = self.within(TargetKind::Loop, label.as_ref(), |this| {
            this.scoped(|this| Ok((this.pattern(pat, Refutable::No)?, this.block(body)?)))
        })?;
        let Walk { adapters, filters, .. } = walk;
        Ok(quote!(Expr::For(&For {
            label: #id,
            source: #source,
            adapters: &[#(#adapters),*],
            filters: &[#(#filters),*],
            pattern: #pattern,
            body: #body,
        })))
    }

    /// Returns the source, and adds what follows it to `walk`.
    fn iterator(&mut self, expr: &mut Expr, walk: &mut Walk) -> Result<TokenStream> {
        const ADAPTERS: [&str; 9] =
            ["cloned", "copied", "enumerate", "filter", "into_iter", "rev", "skip", "step_by", "take"];
        Ok(match bare(expr) {
            Expr::Range(range) if range.end.is_none() => return Err(refusal(range, "loop over a range with no end")),
            Expr::Range(range) => {
                let range = self.range(range)?;
                quote!(Source::Range(#range))
            }
            Expr::MethodCall(call) if ADAPTERS.iter().any(|name| call.method == name) => {
                let source = self.iterator(&mut call.receiver, walk)?;
                self.adapter(call, walk)?;
                source
            }
            Expr::MethodCall(call) if call.method == "iter" || call.method == "iter_mut" => {
                let (is_mutable, array) = (call.method == "iter_mut", self.expr(&mut call.receiver)?);
                quote!(Source::Borrowed { is_mutable: #is_mutable, array: #array })
            }
            Expr::MethodCall(call) if call.method == "within_radius" => {
                walk.is_uncounted = true;
                let (neighbors, arguments) = (self.expr(&mut call.receiver)?, self.values(&mut call.args)?);
                quote!(Source::Search(#neighbors, #arguments))
            }
            array => {
                let array = self.value(array)?;
                quote!(Source::Items(#array))
            }
        })
    }

    fn adapter(&mut self, ExprMethodCall { method, args, .. }: &mut ExprMethodCall, walk: &mut Walk) -> Result<()> {
        let argument = match (method.to_string().as_str(), args.first_mut()) {
            ("into_iter", _) => return Ok(()),
            ("filter", Some(Expr::Closure(closure))) if closure.inputs.len() == 1 => {
                let targets = mem::take(&mut self.targets);
                walk.filters.push(self.scoped(|this| {
                    let pattern = this.pattern(&closure.inputs[0], Refutable::No)?;
                    let condition = this.value(&mut closure.body)?;
                    Ok(quote!((#pattern, #condition)))
                })?);
                (self.targets, walk.is_uncounted) = (targets, true);
                return Ok(());
            }
            ("filter", _) => return Err(refusal(args, "filter by anything but a closure")),
            _ if walk.is_uncounted => {
                return Err(refusal(method, "use this after `filter` or a search: do it in the body of the loop"));
            }
            (_, argument) => argument.map(|argument| self.value(argument)).transpose()?,
        };
        walk.adapters.push(match method.to_string().as_str() {
            "enumerate" => quote!(Adapter::Enumerate),
            "rev" => quote!(Adapter::Rev),
            "skip" => quote!(Adapter::Skip(#argument)),
            "step_by" => quote!(Adapter::StepBy(#argument)),
            "take" => quote!(Adapter::Take(#argument)),
            _ => quote!(Adapter::Copied),
        });
        Ok(())
    }
}

/// What follows the source of a `for` loop.
#[derive(Default)]
struct Walk {
    adapters: Vec<TokenStream>,
    filters: Vec<TokenStream>,
    /// The number of items is no longer known before the loop.
    is_uncounted: bool,
}

/// The tree cannot follow code that the compiler may yet remove.
fn refuse_conditions(attributes: &[Attribute]) -> Result<()> {
    let condition = attributes.iter().find(|attribute| attribute.path().is_ident("cfg"));
    condition.map_or(Ok(()), |condition| Err(refusal(condition, "have `#[cfg]` in its body: use `if cfg!(..)`")))
}

/// The attributes at the start of a statement.
fn leading_attributes(expr: &Expr) -> Result<Vec<Attribute>> {
    let parse = |input: ParseStream<'_>| Ok((input.call(Attribute::parse_outer)?, input.parse::<TokenStream>()?).0);
    parse.parse2(expr.to_token_stream())
}
