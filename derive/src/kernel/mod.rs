//! `#[kernel]`.
//!
//! A macro sees neither types nor callees, so beside the untouched function it emits three things:
//!
//! - The *tree* of the body, as a constant, which the library translates.
//! - The *shadow*, a copy of the body that never runs. Each expression whose type matters passes through a *witness*,
//!   a value of no size whose type parameter the compiler then infers.
//! - The *facts*, code that has the scopes of the body. It asks the compiler what each name means, and the witnesses
//!   what they have seen. The tree refers to the answers by position. What a kernel cannot do fails a bound here.

mod advice;
mod calls;
mod clashes;
mod control;
mod expressions;
mod function;
mod macros;
mod patterns;
pub mod plain;
pub mod shape;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Ident, ImplItem, Item, ItemFn, ItemImpl, Result};

use crate::impls::stoa;

/// What goes beside `item`.
pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if !options.is_empty() {
        return Err(Error::new_spanned(options, "`#[kernel]` has no options"));
    }
    match syn::parse2(item)? {
        Item::Fn(function) => free_function(&function),
        Item::Impl(block) => impl_block(&block),
        Item::Struct(item) => shape::of_plain_type(&DeriveInput::from(item)),
        Item::Enum(item) => shape::of_plain_type(&DeriveInput::from(item)),
        _ => Err(Error::new(Span::call_site(), "`#[kernel]` goes on a function, an `impl` block, a struct or an enum")),
    }
}

fn free_function(ItemFn { attrs, vis, sig, block, .. }: &ItemFn) -> Result<TokenStream> {
    if let Some(receiver) = sig.receiver() {
        return Err(Error::new_spanned(receiver, "put `#[kernel]` on the `impl` block, not on one of its methods"));
    }
    let (private, name) = (private(), &sig.ident);
    // A function's type can have no impl, so its mark is a macro of the same name, which the same `use` imports.
    let mark = advice::can_be_marked(name).then(|| {
        quote! {
            #[doc(hidden)]
            #[allow(unused_imports)]
            #vis use #private::mark as #name;
        }
    });
    let definition = function::define(attrs, sig, block, None).map(|define| {
        quote! {
            const _: () = {
                #define
                #private::submit!(#private::Definition::function(&#name, __define));
            };
        }
    });
    // The mark stays, so that one mistake is not also reported at every call.
    let definition = definition.unwrap_or_else(Error::into_compile_error);
    Ok(quote!(#mark #definition))
}

fn impl_block(block: &ItemImpl) -> Result<TokenStream> {
    if !block.generics.params.is_empty() {
        return Err(Error::new_spanned(&block.generics, "a `#[kernel] impl` block cannot be generic"));
    }
    let (private, owner) = (private(), &block.self_ty);
    let mut output = TokenStream::new();
    for item in &block.items {
        let method = match item {
            ImplItem::Fn(method) => method,
            ImplItem::Macro(call) => return Err(refusal(call, "have methods that a macro writes")),
            _ => continue,
        };
        let conditions = method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let (name, key) = (method.sig.ident.unraw().to_string(), method_key(&method.sig.ident));
        let definition = function::define(&method.attrs, &method.sig, &method.block, Some(block)).map(|define| {
            quote! {
                trait __Define {
                    fn __define() -> #private::Function;
                }
                impl __Define for #owner { #define }
                #private::submit!(#private::Definition::method::<#owner>(#name, <#owner as __Define>::__define));
            }
        });
        let definition = definition.unwrap_or_else(Error::into_compile_error);
        let not_hidden = clashes::require_not_hidden(block, &method.sig);
        output.extend(quote! {
            #(#conditions)*
            const _: () = {
                // A type of this crate in the impl lets the owner be another crate's.
                pub struct __Here;
                impl #private::Method<#key, __Here> for #owner {}
                #not_hidden
                #definition
            };
        });
    }
    Ok(output)
}

/// The path of what the expansion uses.
fn private() -> TokenStream {
    let stoa = stoa();
    quote!(#stoa::__private::kernel)
}

/// The first argument of the library's `Method`.
fn method_key(name: &Ident) -> TokenStream {
    let (private, name) = (private(), name.unraw().to_string());
    quote!({ #private::method_key(#name) })
}

/// A span for generated code, which sees none of the user's locals but is reported at `tokens`.
fn near(tokens: &impl Spanned) -> Span {
    Span::mixed_site().located_at(tokens.span())
}

fn refusal(tokens: impl ToTokens, what: &str) -> Error {
    Error::new_spanned(tokens, format!("a kernel cannot {what}"))
}

fn optional(tree: Option<impl ToTokens>) -> TokenStream {
    tree.map_or(quote!(::core::option::Option::None), |tree| quote!(::core::option::Option::Some(#tree)))
}
