//! Stages and system sets, which are both names.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::impls::{bounded, implement, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    implement_name(input, quote!(Stage))
}

pub fn derive_set(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, set) = (stoa(), implement_name(input, quote!(SystemSet))?);
    let marker = quote!(#stoa::__private::SetMarker);
    let into_systems = implement(
        input,
        &bounded(input, input.generics.clone(), quote!('static)),
        quote!(IntoSystems<#marker>),
        quote!(fn into_systems(self) -> #stoa::Systems { #marker::systems_of(self) }),
    );
    Ok(quote!(#set #into_systems))
}

fn implement_name(input: &DeriveInput, trait_name: TokenStream) -> Result<TokenStream> {
    let name = match &input.data {
        // A generic struct may need a `PhantomData`. Its values are all one stage or set.
        Data::Struct(data) if data.fields.is_empty() || !input.generics.params.is_empty() => {
            let name = input.ident.to_string();
            quote!(#name)
        }
        _ => variant_name(input).ok_or_else(|| {
            Error::new_spanned(
                &input.ident,
                format!("`#[derive({trait_name})]` needs a unit struct or a fieldless enum"),
            )
        })?,
    };
    let generics = bounded(input, input.generics.clone(), quote!('static));
    Ok(implement(
        input,
        &generics,
        trait_name,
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
