use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Result};

use crate::impls::{implement, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let variants: Vec<_> = match &input.data {
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            data.variants.iter().map(|variant| &variant.ident).collect()
        }
        _ => return Err(Error::new_spanned(&input.ident, "`#[derive(Action)]` needs a fieldless enum")),
    };
    let (stoa, context, count) = (stoa(), input.ident.unraw().to_string(), variants.len());
    let (names, indices) = (variants.iter().map(|variant| variant.unraw().to_string()), 0..count);
    let items = quote! {
        const ALL: &'static [Self] = &[#(Self::#variants {}),*];
        const CONTEXT: &'static ::core::primitive::str = #context;
        const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];
        type States = [#stoa::ActionState; #count];
        const IDLE: [#stoa::ActionState; #count] = [#stoa::ActionState::IDLE; #count];

        fn index_of(__action: Self) -> ::core::primitive::usize {
            match __action { #(Self::#variants { .. } => #indices,)* }
        }
    };
    Ok(implement(input, &input.generics, quote!(Action), items))
}
