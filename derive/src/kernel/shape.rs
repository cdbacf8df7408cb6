//! The impls of `Described`, which tell kernels what a type is made of.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Member, Result, Type};

use super::plain::{prove_enum, prove_parts};
use super::private;
use crate::checksum::is_packed;
use crate::impls::stoa;
use crate::split::replace_self;

/// What a derive adds. One type may have several derives, so each has a marker of its own, `via`.
pub fn derived(input: &DeriveInput, via: TokenStream) -> TokenStream {
    // This crate's features are shared by every build of the library, with kernels or without.
    let stoa = stoa();
    describe(input, via).map(|described| quote!(#stoa::__private::if_kernels! { #described })).unwrap_or_default()
}

/// `#[kernel]` on a type.
pub fn of_plain_type(input: &DeriveInput) -> Result<TokenStream> {
    describe(input, quote!(Direct))
        .map_err(|why| Error::new_spanned(&input.ident, format!("a kernel cannot use {why}")))
}

fn describe(input: &DeriveInput, via: TokenStream) -> std::result::Result<TokenStream, &'static str> {
    let (private, name) = (private(), &input.ident);
    let is_fieldless = |data: &DataEnum| data.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit));
    let shape = match &input.data {
        _ if !input.generics.params.is_empty() => return Err("a generic type"),
        Data::Struct(_) if is_packed(input) => return Err("a packed struct"),
        Data::Struct(data) => {
            let names = data.fields.members().map(|member| member_name(&member));
            let parts = parts(&quote!(Self), data.fields.members().zip(data.fields.iter().map(|field| &field.ty)));
            let shape = quote!(#private::Shape::of_struct::<Self>(&[#(#names),*], #parts));
            prove_parts(&shape, &quote!(Self), data.fields.members())
        }
        Data::Enum(data) if data.variants.is_empty() => return Err("an enum with no variants"),
        Data::Enum(data) if is_fieldless(data) => fieldless_enum(input, data),
        Data::Enum(_) => return Err("an enum whose variants have fields"),
        Data::Union(_) => return Err("a union"),
    };
    Ok(quote! {
        #[automatically_derived]
        #[doc(hidden)]
        impl #private::Described<#private::via::#via> for #name {
            // Inline, so that no code is generated unless a kernel uses the type.
            #[inline]
            fn shape() -> #private::Shape {
                use #private::lenient::*;
                #shape
            }
        }
    })
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

/// The offset and the shape of each part of `owner`, and then a function that picks one.
fn parts<'a>(owner: &TokenStream, parts: impl Iterator<Item = (Member, &'a Type)>) -> TokenStream {
    let (members, shapes): (Vec<_>, Vec<_>) = parts.map(|(member, ty)| (member, of_part(ty))).unzip();
    let positions = 0..members.len();
    quote! {
        &[#((::core::mem::offset_of!(#owner, #members), #shapes)),*],
        |__value, __position| match __position {
            #(#positions => &__value.#members,)*
            _ => &(),
        }
    }
}

/// A part that kernels cannot use is opaque, and does not keep them from the others.
fn of_part(ty: &Type) -> TokenStream {
    let private = private();
    match ty {
        Type::Group(group) => of_part(&group.elem),
        Type::Array(array) => {
            let shape = of_part(&array.elem);
            quote!(#private::Shape::of_array(::core::marker::PhantomData::<#ty>, #shape))
        }
        Type::Tuple(tuple) => {
            let (owner, members) = (ty.to_token_stream(), (0..tuple.elems.len()).map(Member::from));
            let parts = parts(&owner, members.clone().zip(&tuple.elems));
            prove_parts(&quote!(#private::Shape::of_tuple::<#ty>(#parts)), &owner, members)
        }
        _ => quote!((&&&&#private::Witness::<#ty>::new()).__shape()),
    }
}

fn fieldless_enum(input: &DeriveInput, data: &DataEnum) -> TokenStream {
    let private = private();
    let names: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let reprs = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let variants = data.variants.iter().map(|syn::Variant { ident, discriminant, .. }| {
        let value = discriminant.as_ref().map(|(equals, value)| quote!(#equals #value));
        replace_self(quote!(#ident #value), &input.ident.to_token_stream())
    });
    let shape = quote! {
        #private::Shape::of_enum::<Self>(
            &[#(Self::#names),*],
            |__value| match *__value { #(Self::#names => __Numbered::#names as ::core::primitive::i64,)* },
            (&#private::Witness::<Self>::new()).__equality(),
        )
    };
    let shape = prove_enum(&shape, input, data);
    quote! {
        // The enum itself cannot be cast if it has a destructor.
        #(#reprs)*
        enum __Numbered { #(#variants),* }
        #shape
    }
}
