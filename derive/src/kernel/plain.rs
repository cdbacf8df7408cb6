//! The proofs of where a type's scalars are, without which storage takes no bytes from a device.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DataEnum, DeriveInput, Member, Result};

use crate::impls::{stoa, struct_fields};

/// Adds its proof to the `shape` of `owner`, a struct or a tuple.
pub fn prove_parts(shape: &TokenStream, owner: &TokenStream, members: impl Iterator<Item = Member>) -> TokenStream {
    let (record, fields) = (record(owner), fields(owner, members));
    quote! {{
        let __shape = #shape;
        let __parts = __shape.proofs_of_parts(&#fields);
        __shape.proven_by(#record)
    }}
}

/// Adds its proof to the `shape` of `Self`, an enum with no fields, unless it has padding.
///
/// A match in `shape` must confirm the variants, and `__Numbered` must be an enum with these and the same `repr`.
pub fn prove_enum(shape: &TokenStream, input: &DeriveInput, data: &DataEnum) -> TokenStream {
    let (stoa, names) = (stoa(), data.variants.iter().map(|variant| &variant.ident));
    let lists = input.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut reprs = lists.filter(|list| list.path.is_ident("repr")).flat_map(|repr| repr.tokens.clone());
    if reprs.any(|token| token.to_string() == "align") {
        return shape.clone();
    }
    quote! {{
        use ::core::mem::{Discriminant as __Discriminant, size_of as __size_of};
        let (__shape, __variants) = (#shape, [#(Self::#names),*]);
        // An attribute macro may have changed the `repr` since.
        let __is_as_seen = __size_of::<Self>() == __size_of::<__Numbered>()
            && __size_of::<__Discriminant<Self>>() == __size_of::<__Discriminant<__Numbered>>();
        if __is_as_seen { __shape.proven_by(unsafe { #stoa::__private::Plain::fieldless(&__variants) }) } else { __shape }
    }}
}

/// A function that gives the proof of one of the library's structs of numbers, which kernels treat as built in.
pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, name, owner) = (stoa(), &input.ident, quote!(Self));
    let members = struct_fields(input, "`#[derive(Plain)]`")?.members();
    let (record, fields) = (record(&owner), fields(&owner, members));
    Ok(quote! {
        impl #name {
            pub(crate) fn plain() -> #stoa::__private::Plain {
                let __parts = #fields.into_iter().filter_map(|__field| #stoa::__private::Plain::of_field(__field, None));
                #record
            }
        }
    })
}

/// The compiler supplies each offset and infers each type, so they are right even if an attribute macro rewrites `owner`.
fn fields(owner: &TokenStream, members: impl Iterator<Item = Member>) -> TokenStream {
    let (stoa, members) = (stoa(), Vec::from_iter(members));
    quote! {
        [#(#stoa::__private::Plain::field::<#owner, _>(
            ::core::mem::offset_of!(#owner, #members),
            // The borrow rules out a union and a packed struct.
            |__value| &raw mut *&mut __value.#members,
        )),*]
    }
}

/// The proof of `owner`, given `__parts`: some of its [`fields`], each with its own proof.
fn record(owner: &TokenStream) -> TokenStream {
    let stoa = stoa();
    quote! {{
        // None of the user's tokens may be in the block.
        let __record = #stoa::__private::Plain::record::<#owner>;
        unsafe { __record(__parts) }
    }}
}
