use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::checksum;
use crate::impls::{bound_fields, bounded, implement, shareable, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let stoa = stoa();
    let generics = bounded(input, shareable(input), quote!(::core::marker::Copy));
    let (generics, difference, patch) = match &input.data {
        Data::Struct(data) => {
            let members: Vec<_> = data.fields.members().collect();
            let difference = quote!(0 #(| #stoa::Field::difference(self.#members, __other.#members))*);
            let patch = quote! {
                #[inline(always)]
                fn patch(self, __old: Self, __new: Self) -> Self {
                    Self { #(#members: #stoa::Field::patch(self.#members, __old.#members, __new.#members),)* }
                }
            };
            (bound_fields(generics, &data.fields, quote!(#stoa::Field)), difference, Some(patch))
        }
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            (generics, quote!((::core::mem::discriminant(&self) != ::core::mem::discriminant(&__other)) as _), None)
        }
        _ => return Err(Error::new_spanned(&input.ident, "`#[derive(Field)]` needs a struct or a fieldless enum")),
    };
    let items = quote! {
        #[inline(always)]
        fn difference(self, __other: Self) -> ::core::primitive::u32 { #difference }

        #patch
    };
    let (field, checksum) =
        (implement(input, &generics, quote!(Field), items), checksum::implement_checksum(input, &generics));
    Ok(quote!(#field #checksum))
}
