//! What the derives build their impls from.

use proc_macro2::TokenStream as Tokens;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Generics, Result, parse_quote};

use crate::checksum;
use crate::library_path::library_path;

/// The path of the library.
pub fn stoa() -> Tokens {
    library_path().parse().expect("the path has been checked")
}

/// An impl of one of the library's safe traits.
pub fn implement(input: &DeriveInput, generics: &Generics, trait_name: Tokens, items: Tokens) -> Tokens {
    let (stoa, name) = (stoa(), &input.ident);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics #stoa::#trait_name for #name #type_generics #where_clause { #items }
    }
}

/// An impl of a trait that says how snapshots treat the type, and has `items`.
pub fn with_snapshot_info(input: &DeriveInput, attribute: &str, trait_name: Tokens, items: Tokens) -> Result<Tokens> {
    let snapshot_info =
        checksum::snapshot_info(input, checksum::is_transient(input, attribute)?, quote!(::core::option::Option::None));
    Ok(implement(input, &shareable(input), trait_name, quote!(#snapshot_info #items)))
}

/// The type's generics, with the bounds that anything in a world needs.
pub fn shareable(input: &DeriveInput) -> Generics {
    bounded(input, input.generics.clone(), quote!(::core::marker::Send + ::core::marker::Sync + 'static))
}

/// Adds `bounds` on the type itself. One that is not generic meets them or fails where it stands.
pub fn bounded(input: &DeriveInput, mut generics: Generics, bounds: Tokens) -> Generics {
    if !input.generics.params.is_empty() {
        let (name, (_, type_generics, _)) = (&input.ident, input.generics.split_for_impl());
        generics.make_where_clause().predicates.push(parse_quote!(#name #type_generics: #bounds));
    }
    generics
}

/// Adds `bound` on the type of each field, if the type is generic.
pub fn bound_fields(mut generics: Generics, fields: &Fields, bound: Tokens) -> Generics {
    if !generics.params.is_empty() {
        let types = fields.iter().map(|field| &field.ty);
        generics
            .make_where_clause()
            .predicates
            .extend(types.map(|ty| -> syn::WherePredicate { parse_quote!(#ty: #bound) }));
    }
    generics
}

/// A statement that compiles only if `Self` is a struct with exactly these fields. A name may mean something else
/// in an impl than it did in the struct, and an attribute macro may rewrite the struct after a derive has seen it.
pub fn confirm_fields(fields: &Fields) -> Tokens {
    let (members, types): (Vec<_>, _) = (fields.members().collect(), fields.iter().map(|field| &field.ty));
    quote! {
        let _ = |mut __value: Self| -> (*mut Self, #(*mut #types,)*) {
            // The first rules out a union.
            let Self { .. } = __value;
            let Self { #(#members: _),* } = __value;
            // Not `*const`, which would let a subtype through.
            (&raw mut __value, #(&raw mut __value.#members,)*)
        };
    }
}

pub fn struct_fields<'a>(input: &'a DeriveInput, what: &str) -> Result<&'a Fields> {
    match &input.data {
        Data::Struct(data) => Ok(&data.fields),
        _ => Err(Error::new_spanned(&input.ident, format!("{what} needs a struct"))),
    }
}
