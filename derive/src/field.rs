use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::{bound_fields, bounded, checksum, implement, shareable, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let stoa = stoa();
    let generics = bounded(input, shareable(input), quote!(::core::marker::Copy));
    let (generics, difference) = match &input.data {
        Data::Struct(data) => {
            let members = data.fields.members();
            let difference = quote!(0 #(| #stoa::Field::difference(self.#members, __other.#members))*);
            (bound_fields(generics, &data.fields, quote!(#stoa::Field)), difference)
        }
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            (generics, quote!((::core::mem::discriminant(&self) != ::core::mem::discriminant(&__other)) as _))
        }
        _ => return Err(Error::new_spanned(&input.ident, "`#[derive(Field)]` needs a struct or a fieldless enum")),
    };
    let items = quote! {
        #[inline(always)]
        fn difference(self, __other: Self) -> ::core::primitive::u32 { #difference }
    };
    let (field, checksum) =
        (implement(input, &generics, quote!(Field), items), checksum::implement_checksum(input, &generics));
    Ok(quote!(#field #checksum))
}
