//! Lowering of the macros of std that kernels may use.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Macro, Pat, Result, Token, parse_quote};

use super::function::Lowering;
use super::refusal;

impl Lowering {
    /// Returns the tree and the shadow.
    pub fn macro_call(&mut self, call: &Macro) -> Result<(TokenStream, Expr)> {
        let name = call.path.segments.last().expect("a path has a segment").ident.to_string();
        let verbatim = Expr::Verbatim(quote!((#call)));
        let arguments = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map(Vec::from_iter);
        match name.as_str() {
            // A kernel does what a release build does.
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => Ok((quote!(Expr::Tuple(&[])), verbatim)),
            "cfg" => {
                let constant = self.constant(call);
                Ok((quote!(Expr::Constant(#constant)), verbatim))
            }
            "panic" | "todo" | "unimplemented" | "unreachable" => {
                let message = message(&arguments()?).unwrap_or(format!("`{name}!` was reached"));
                Ok((quote!(Expr::Panic(#message)), verbatim))
            }
            "assert" | "assert_eq" | "assert_ne" => {
                let arguments = arguments()?;
                let (mut condition, rest): (Expr, _) = match (name.as_str(), &arguments[..]) {
                    ("assert", [condition, rest @ ..]) => (condition.clone(), rest),
                    ("assert_eq", [left, right, rest @ ..]) => (parse_quote!((#left) == (#right)), rest),
                    ("assert_ne", [left, right, rest @ ..]) => (parse_quote!((#left) != (#right)), rest),
                    _ => return Err(refusal(call, "assert nothing")),
                };
                let text = format!("{name}!({})", call.tokens).replace("__self", "self");
                let message = message(rest).unwrap_or(format!("`{text}` failed"));
                let tree = self.value(&mut condition)?;
                let shadow = quote!((if !(#condition) { ::core::panic!(#(#rest),*) }));
                Ok((quote!(Expr::If(&#tree, &Expr::Tuple(&[]), &Expr::Panic(#message))), Expr::Verbatim(shadow)))
            }
            "matches" => {
                let (subject, pattern, guard) = call.parse_body_with(matches_arguments)?;
                let guard = guard.map(|guard| quote!(if #guard));
                let mut shadow = parse_quote!((match (#subject) { #pattern #guard => true, _ => false }));
                Ok((self.expr(&mut shadow)?, shadow))
            }
            _ => Err(refusal(
                call,
                &format!("use `{name}!`: of macros it has `assert!`, `panic!`, `matches!` and their kin"),
            )),
        }
    }
}

/// The format string, as it is written.
fn message(arguments: &[Expr]) -> Option<String> {
    match arguments.first()? {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

fn matches_arguments(input: ParseStream<'_>) -> Result<(Expr, Pat, Option<Expr>)> {
    let subject = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((subject, pattern, guard))
}
