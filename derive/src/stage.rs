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
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            let variants = data.variants.iter().map(|variant| &variant.ident);
            let names = variants.clone().map(|variant| format!("{}::{variant}", input.ident));
            quote!(match *self { #(Self::#variants { .. } => #names,)* })
        }
        _ => {
            return Err(Error::new_spanned(&input.ident, "`#[derive(Stage)]` needs a unit struct or a fieldless enum"));
        }
    };
    let generics = bounded(input, input.generics.clone(), quote!('static));
    Ok(implement(input, &generics, quote!(Stage), quote!(fn name(&self) -> &'static ::core::primitive::str { #name })))
}
