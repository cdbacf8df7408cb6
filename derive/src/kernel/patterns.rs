//! Lowering of patterns.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Lit, Pat, PatIdent, Result, Type};

use super::calls::is_capitalized;
use super::expressions::{NO_OPTION, number, range_tree};
use super::function::{Local, Lowering, next};
use super::refusal;
use super::shape::member_name;

/// Whether a pattern may fail to match, so that a name in capitals is a constant.
#[derive(Clone, Copy, PartialEq)]
pub enum Refutable {
    Yes,
    No,
}

impl Lowering {
    /// Lowers a pattern, and brings its bindings into scope.
    pub fn pattern(&mut self, pattern: &Pat, refutable: Refutable) -> Result<TokenStream> {
        Ok(match pattern {
            Pat::Wild(_) => quote!(Pattern::Any),
            Pat::Rest(_) => quote!(Pattern::Rest),
            Pat::Paren(inner) => self.pattern(&inner.pat, refutable)?,
            Pat::Ident(name) if name.ident == "None" => return Err(refusal(name, NO_OPTION)),
            Pat::Ident(PatIdent { ident, subpat: None, .. })
                if refutable == Refutable::Yes && is_capitalized(ident) =>
            {
                let constant = self.constant(ident);
                quote!(Pattern::Equal(&Expr::Constant(#constant)))
            }
            Pat::Ident(binding) => self.binding(binding, refutable)?,
            Pat::Lit(literal) => {
                let value = self.bound(&Expr::Lit(literal.clone()))?;
                quote!(Pattern::Equal(&#value))
            }
            Pat::Path(path) => {
                let constant = self.constant(path);
                quote!(Pattern::Equal(&Expr::Constant(#constant)))
            }
            Pat::Range(range) => {
                let start = range.start.as_ref().map(|start| self.bound(start)).transpose()?;
                let end = range.end.as_ref().map(|end| self.bound(end)).transpose()?;
                let range = range_tree(start, end, &range.limits);
                quote!(Pattern::Range(#range))
            }
            Pat::Or(either) => {
                let bindings = self.counts.bindings;
                let cases = self.patterns(&either.cases, Refutable::Yes)?;
                if self.counts.bindings > bindings {
                    return Err(refusal(either, "bind a name inside alternatives: write an arm for each"));
                }
                quote!(Pattern::Either(#cases))
            }
            Pat::TupleStruct(tuple) if ["Some", "Ok", "Err"].iter().any(|name| tuple.path.is_ident(name)) => {
                return Err(refusal(tuple, NO_OPTION));
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let parts = self.patterns(elems, refutable)?;
                quote!(Pattern::Parts(#parts))
            }
            Pat::Struct(record) => {
                let names = record.fields.iter().map(|field| member_name(&field.member));
                let fields = record.fields.iter().map(|field| self.pattern(&field.pat, refutable));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                quote!(Pattern::Fields(&[#((#names, #fields)),*]))
            }
            Pat::Reference(reference) => {
                let target = self.pattern(&reference.pat, refutable)?;
                quote!(Pattern::Deref(&#target))
            }
            Pat::Type(typed) if matches!(*typed.ty, Type::Reference(_)) => {
                let (shape, inner) = (self.shape_of_type(&typed.ty), self.pattern(&typed.pat, refutable)?);
                quote!(Pattern::Coerced(#shape, &#inner))
            }
            Pat::Type(typed) => self.pattern(&typed.pat, refutable)?,
            _ => return Err(refusal(pattern, "use this kind of pattern")),
        })
    }

    fn patterns<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a Pat>,
        refutable: Refutable,
    ) -> Result<TokenStream> {
        let trees = patterns.into_iter().map(|pattern| self.pattern(pattern, refutable)).collect::<Result<Vec<_>>>()?;
        Ok(quote!(&[#(#trees),*]))
    }

    fn binding(&mut self, binding: &PatIdent, refutable: Refutable) -> Result<TokenStream> {
        let inner = match binding.subpat.as_ref().map(|(_, inner)| &**inner) {
            Some(Pat::Rest(_)) => return Err(refusal(binding, "bind the rest of an array")),
            Some(inner) => self.pattern(inner, refutable)?,
            None => quote!(Pattern::Any),
        };
        let (name, id) = (&binding.ident, next(&mut self.counts.bindings));
        self.facts.extend(quote!(let #name = #id;));
        self.locals.push(Local { name: name.clone(), shared: None });
        let (is_ref, is_mut) = (binding.by_ref.is_some(), binding.mutability.is_some());
        Ok(quote!(Pattern::Bind { id: #id, is_ref: #is_ref, is_mut: #is_mut, inner: &#inner }))
    }

    /// A literal or a constant in a pattern.
    fn bound(&mut self, expr: &Expr) -> Result<TokenStream> {
        match (number(expr)?, expr) {
            (Some(number), _) => Ok(number.tree(None)),
            (None, Expr::Lit(syn::ExprLit { lit: Lit::Bool(value), .. })) => Ok(quote!(Expr::Bool(#value))),
            (None, Expr::Lit(_)) => Err(refusal(expr, "use text or characters")),
            (None, _) => {
                let constant = self.constant(expr);
                Ok(quote!(Expr::Constant(#constant)))
            }
        }
    }
}
