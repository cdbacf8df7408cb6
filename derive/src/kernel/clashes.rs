//! A kernel finds a method by its type and its name. These checks refuse programs in which Rust would find another.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{FnArg, Ident, ItemImpl, Signature};

use super::{near, private};

/// The methods of glam's `FloatExt`.
const FLOAT_EXT: &str = "fract_gl inverse_lerp lerp lerp_monotonic move_towards remap saturate smoothstep step";

/// Compiles only if no inherent method hides this method of a trait.
pub fn require_not_hidden(block: &ItemImpl, method: &Signature) -> Option<TokenStream> {
    let (private, owner, name) = (private(), &block.self_ty, &method.ident);
    let (implemented, _) = block.trait_.as_ref()?;
    let compare = |found, meant| require_same(name, quote!(#private::Witness::of(&#found)), meant);

    let mut checks = compare(quote!(<#owner>::#name), quote!(<#owner as #implemented>::#name));
    if implemented.segments.last()?.ident == "From"
        && let Some(FnArg::Typed(source)) = method.inputs.first()
    {
        let source = &source.ty;
        checks.extend(compare(quote!(<#source>::into), quote!(<#source as ::core::convert::Into<#owner>>::into)));
    }
    let (root, segments) = (&implemented.leading_colon, implemented.segments.iter().map(|segment| &segment.ident));
    Some(quote! {
        trait __Check { fn __check(); }
        // An impl, since the types may say `Self`.
        impl __Check for #owner {
            fn __check() {
                #[allow(unused_imports)]
                use #root #(#segments)::* as _;
                #checks
            }
        }
    })
}

/// Compiles only if `witness` has seen `From::from`.
pub fn require_conversion(witness: &Ident, name: &Ident) -> TokenStream {
    require_same(name, witness, quote!(::core::convert::From::from))
}

/// Is ambiguous if a trait of the user's gives `f32` a method that a kernel would take for glam's.
pub fn require_glams(name: &Ident) -> Option<TokenStream> {
    let private = private();
    FLOAT_EXT.split(' ').any(|method| name == method).then(|| {
        quote!({
            use #private::FloatExt as _;
            let _ = <::core::primitive::f32>::#name;
        })
    })
}

/// Each function has a type of its own, which `witness` must have seen.
fn require_same(name: &Ident, witness: impl ToTokens, function: TokenStream) -> TokenStream {
    let private = private();
    let message = format!("a kernel cannot tell a trait's `{name}` from an inherent function that hides it");
    let call = quote!(__Pair(#witness, #function).same()).into_iter().map(|mut token| {
        token.set_span(token.span().located_at(name.span()));
        token
    });
    quote_spanned! {near(name)=> {
        #[diagnostic::on_unimplemented(message = #message, label = "rename the inherent one")]
        trait __Is<__Other> {}
        #[diagnostic::do_not_recommend]
        impl<__Function> __Is<__Function> for __Function {}
        // A plain function would have its arguments inferred from the bound, and the error would lose the message.
        struct __Pair<__Found, __Meant>(#private::Witness<__Found>, __Meant);
        impl<__Found, __Meant> __Pair<__Found, __Meant> {
            fn same(self) where __Found: __Is<__Meant> {}
        }
        let _ = || #(#call)*;
    }}
}
