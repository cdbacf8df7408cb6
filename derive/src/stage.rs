use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::{bounded, implement};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let name = match &input.data {
        // A generic struct may need a `PhantomData`. Its values are all one stage.
        Data::Struct(data) if data.fields.is_empty() || !input.generics.params.is_empty() => {
            let name = input.ident.to_string();
            quote!(#name)
        }
        _ => variant_name(input).ok_or_else(|| {
            Error::new_spanned(&input.ident, "`#[derive(Stage)]` needs a unit struct or a fieldless enum")
        })?,
    };
    let generics = bounded(input, input.generics.clone(), quote!('static));
    Ok(implement(
        input,
        &generics,
        quote!(Stage),
        quote!(fn name_of(__value: &Self) -> &'static ::core::primitive::str { #name }),
    ))
}

/// An expression for the name of `__value`'s variant, if the type is a fieldless enum.
pub fn variant_name(input: &DeriveInput) -> Option<TokenStream> {
    let Data::Enum(data) = &input.data else { return None };
    let variants = data.variants.iter().map(|variant| &variant.ident);
    let names = variants.clone().map(|variant| format!("{}::{variant}", input.ident));
    let fieldless = data.variants.iter().all(|variant| variant.fields.is_empty());
    fieldless.then(|| quote!(match *__value { #(Self::#variants { .. } => #names,)* }))
}
