//! Lowering of calls, and the checks that each callee can run in a kernel.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprCall, ExprLit, ExprMethodCall, ExprPath, ExprRange, Ident, Lit, Path, Result};

use super::expressions::NO_OPTION;
use super::function::{Lowering, facts_name, next};
use super::{advice, clashes, method_key, near, private, refusal};

const PRIMITIVES: &str = "bool f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

impl Lowering {
    pub fn call(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let Expr::Call(ExprCall { func, args, .. }) = expr else { unreachable!("the caller has matched a call") };
        let path = match bare(func) {
            Expr::Path(path) if path.path.get_ident().is_none_or(|name| self.local(name).is_none()) => path.clone(),
            other => return Err(refusal(other, "call a closure or a function pointer")),
        };
        let name = &path.path.segments.last().expect("a path has a segment").ident;
        if ["Some", "Ok", "Err"].iter().any(|variant| name == variant) {
            return Err(refusal(name, NO_OPTION));
        }
        if self.own_name.as_ref().is_some_and(|own| path.path.is_ident(own)) {
            return Err(refusal(name, "call itself: write a loop"));
        }
        let owner = owner(&path);
        if name == "default" && owner.is_some() && args.is_empty() {
            let witness = self.witness(expr);
            let constant = self.constant(&quote_spanned!(witness.span()=> #witness.see(#path())));
            return Ok(quote!(Expr::Constant(#constant)));
        }

        let arguments = self.values(args)?;
        Ok(match owner {
            _ if is_capitalized(name) => {
                let shape = self.shape_of_value(expr);
                quote!(Expr::Construct(#shape, #arguments))
            }
            Some(_) if name == "from" => {
                let witness = self.witness(func);
                self.facts.extend(clashes::require_conversion(&witness, name));
                let shape = self.shape_of_value(expr);
                quote!(Expr::Convert(#shape, #arguments))
            }
            Some(owner) => {
                let (private, shape, text) = (private(), self.shape_of_type(&owner), name.unraw().to_string());
                self.require_method(&quote!(#private::Witness::<#owner>::new()), name);
                self.facts.extend(clashes::require_glams(name));
                quote!(Expr::Associated(#shape, #text, #arguments))
            }
            None => {
                self.require_mark(&path.path, name);
                let (facts, witness) = (facts_name(), self.witness(func));
                self.facts.extend(quote!(#facts.callee(#witness);));
                let callee = next(&mut self.counts.callees);
                quote!(Expr::Call(#callee, #arguments))
            }
        })
    }

    pub fn method_call(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let Expr::MethodCall(ExprMethodCall { receiver, method, args, .. }) = expr else {
            unreachable!("the caller has matched a method call")
        };
        let name = method.unraw().to_string();
        if let (Expr::Range(range), "contains", Some(item)) = (bare(receiver), name.as_str(), args.first_mut()) {
            let (range, item) = (self.range(range)?, self.value(item)?);
            return Ok(quote!(Expr::Contains(#range, &#item)));
        }
        if args.iter().any(|argument| matches!(argument, Expr::Closure(_))) || matches!(bare(receiver), Expr::Range(_))
        {
            return Err(refusal(method, "call this method: write a `for` loop"));
        }

        let tree = self.expr(receiver)?;
        let arguments = match (name.as_str(), args.first_mut()) {
            ("into", None) => {
                let shape = self.shape_of_value(expr);
                return Ok(quote!(Expr::Convert(#shape, &[#tree])));
            }
            ("stream", Some(Expr::Lit(ExprLit { lit: Lit::Str(text), .. }))) => {
                return Ok(quote!(Expr::Stream(&#tree, #text)));
            }
            ("range", Some(Expr::Range(ExprRange { start: Some(start), end: Some(end), .. }))) => {
                self.values([&mut **start, end])?
            }
            _ => self.values(args)?,
        };
        self.facts.extend(clashes::require_glams(method));
        let is_swizzle = (2..=4).contains(&name.len()) && name.chars().all(|letter| "xyzw".contains(letter));
        if !is_swizzle {
            let witness = self.witness(receiver);
            self.require_method(&witness, method);
        }
        Ok(quote!(Expr::Method(&#tree, #name, #arguments)))
    }

    /// Compiles only if what `witness` has seen has a method `name` that kernels can call.
    fn require_method(&mut self, witness: &impl ToTokens, name: &Ident) {
        let (private, key, text) = (private(), method_key(name), name.unraw().to_string());
        let message = format!("a kernel cannot call `{text}` of `{{Self}}`");
        let label = advice::cure(&text, "if this method is yours, put `#[kernel]` on its `impl` block");
        let mut witness = witness.to_token_stream().into_iter().collect::<Vec<_>>();
        witness.iter_mut().for_each(|token| token.set_span(token.span().located_at(name.span())));
        self.facts.extend(quote_spanned! {near(name)=> {
            #[diagnostic::on_unimplemented(message = #message, label = #label)]
            trait __RunsInKernels<__Impl> {}
            #[diagnostic::do_not_recommend]
            impl<__Impl, __Owner: #private::Method<#key, __Impl>> __RunsInKernels<__Impl> for __Owner {}
            fn __call<__Impl, __Owner: __RunsInKernels<__Impl>>(_: #private::Witness<__Owner>) {}
            __call(#(#witness)*);
        }});
    }

    /// Compiles only if the function has a macro of its name, which then hides the one that reports the error.
    fn require_mark(&mut self, path: &Path, name: &Ident) {
        if !advice::can_be_marked(name) {
            return;
        }
        let (root, segments) = (&path.leading_colon, path.segments.iter().map(|segment| &segment.ident));
        let cure = advice::cure(&name.to_string(), "if this function is yours, put `#[kernel]` on it");
        let message = format!("a kernel cannot call `{name}`: {cure}");
        self.facts.extend(quote_spanned! {near(name)=> {
            use ::core::compile_error as __callee;
            {
                use #root #(#segments)::* as __callee;
                let () = __callee!(#message);
            }
        }});
    }
}

/// `expr` without its parentheses.
pub fn bare(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(inner) => bare(&mut inner.expr),
        Expr::Group(inner) => bare(&mut inner.expr),
        _ => expr,
    }
}

pub fn is_capitalized(name: &Ident) -> bool {
    name.unraw().to_string().starts_with(char::is_uppercase)
}

/// The type whose function this is, as far as the case of its name tells.
fn owner(ExprPath { qself, path, .. }: &ExprPath) -> Option<TokenStream> {
    if let Some(qself) = qself {
        return Some(qself.ty.to_token_stream());
    }
    let (root, segments) = (&path.leading_colon, Vec::from_iter(path.segments.iter().take(path.segments.len() - 1)));
    let last = &segments.last()?.ident;
    (is_capitalized(last) || PRIMITIVES.split(' ').any(|name| last == name)).then(|| quote!(#root #(#segments)::*))
}
