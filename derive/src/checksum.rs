//! `#[derive(Checksum)]`, and what the other derives say about snapshots and checksums.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields, Generics, Ident, Member, Result, Type, TypeParamBound, parse_quote};

use crate::impls::{confirm_fields, implement, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    if let Data::Union(_) = input.data {
        return Err(Error::new_spanned(&input.ident, "`#[derive(Checksum)]` needs a struct or an enum"));
    }
    let (stoa, mut generics) = (stoa(), input.generics.clone());
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#stoa::Checksum));
        parameter.bounds.extend(is_packed(input).then(|| -> TypeParamBound { parse_quote!(::core::marker::Copy) }));
    }
    Ok(implement_checksum(input, &generics))
}

/// An impl that covers every field.
pub fn implement_checksum(input: &DeriveInput, generics: &Generics) -> TokenStream {
    let stoa = stoa();
    let body = feed_fields(input, |ty| quote!(<#ty as #stoa::Checksum>::feed));
    let items = quote! {
        #[inline]
        fn feed(&self, __digest: &mut #stoa::Digest) {
            let __value = self;
            #body
        }
    };
    implement(input, generics, quote!(Checksum), items)
}

/// Whether the type has `#[attribute(transient)]`.
pub fn is_transient(input: &DeriveInput, attribute: &str) -> Result<bool> {
    let mut transient = false;
    for attribute in input.attrs.iter().filter(|found| found.path().is_ident(attribute)) {
        attribute.parse_nested_meta(|option| {
            transient = option.path.is_ident("transient");
            if transient { Ok(()) } else { Err(option.error("expected `transient`")) }
        })?;
    }
    Ok(transient)
}

/// The `SNAPSHOT_INFO` constant, which covers the fields that it can. `fresh` is an `Option` of a function.
pub fn snapshot_info(input: &DeriveInput, transient: bool, fresh: TokenStream) -> TokenStream {
    let stoa = stoa();
    let private = quote!(#stoa::__private);
    let name = input.ident.unraw().to_string();

    // A type that is left out needs no code for its fields.
    let (mut body, mut coverage) = (TokenStream::new(), Vec::new());
    if !transient {
        body = feed_fields(input, |ty| quote!(#private::Probe::<#ty>::feed));
        coverage = named_fields(input);
    }
    let (names, covered): (Vec<_>, Vec<_>) = coverage.into_iter().unzip();
    let covered = covered.iter().map(|ty| quote!(#private::Probe::<#ty>::COVERED));
    quote! {
        const SNAPSHOT_INFO: #private::SnapshotInfo<Self> = {
            use #private::Lacking as _;
            #private::SnapshotInfo {
                name: #name,
                cloner: #private::Probe::<Self>::CLONER,
                copy: #private::Probe::<Self>::COPY,
                transient: #transient,
                fresh: #fresh,
                feed: if #private::Probe::<Self>::COVERED {
                    #private::Probe::<Self>::feed
                } else {
                    |__value, __digest| { #body }
                },
                coverage: if #private::Probe::<Self>::COVERED { &[] } else { const { &[#((#names, #covered)),*] } },
            }
        };
    }
}

/// Code that gives each field of `__value` to the function that `feeder` names for its type.
fn feed_fields(input: &DeriveInput, feeder: impl Fn(&Type) -> TokenStream) -> TokenStream {
    let stoa = stoa();
    let arm = |path: TokenStream, fields: &Fields, first: TokenStream| {
        let (members, feeders) = (fields.members(), fields.iter().map(|field| feeder(&field.ty)));
        let values: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
        quote!(#path { #(#members: ref #values),* } => { #first #(#feeders(#values, __digest);)* })
    };
    let arms: Vec<_> = match &input.data {
        Data::Struct(data) if is_packed(input) => {
            let (members, types) = (data.fields.members(), data.fields.iter().map(|field| fed_type(input, field)));
            let feeders = types.map(|ty| feeder(&ty));
            // Sound because the field is there for as long as `__value` is borrowed.
            let confirmation = confirm_fields(&data.fields);
            return quote!(#confirmation #(#feeders(unsafe { #stoa::__private::Unaligned::at(&raw const __value.#members) }, __digest);)*);
        }
        Data::Struct(data) => vec![arm(quote!(Self), &data.fields, quote!())],
        Data::Enum(data) => Vec::from_iter(data.variants.iter().zip(0_u64..).map(|(variant, number)| {
            let name = &variant.ident;
            arm(quote!(Self::#name), &variant.fields, quote!(#stoa::Checksum::feed(&#number, __digest);))
        })),
        Data::Union(_) => return TokenStream::new(),
    };
    quote!(match *__value { #(#arms)* })
}

/// The name and the type of each field. A union is one opaque field.
fn named_fields(input: &DeriveInput) -> Vec<(String, TokenStream)> {
    let list = |variant: Option<&Ident>, fields: &Fields| -> Vec<_> {
        let prefix = variant.map_or(String::new(), |variant| format!("::{}", variant.unraw()));
        let names = fields.members().map(|member| match member {
            Member::Named(name) => format!("{prefix}.{}", name.unraw()),
            Member::Unnamed(position) => format!("{prefix}.{}", position.index),
        });
        names.zip(fields.iter().map(|field| fed_type(input, field).to_token_stream())).collect()
    };
    match &input.data {
        Data::Struct(data) => list(None, &data.fields),
        Data::Enum(data) => {
            data.variants.iter().flat_map(|variant| list(Some(&variant.ident), &variant.fields)).collect()
        }
        Data::Union(_) => vec![(String::new(), quote!(Self))],
    }
}

/// The type that a field is fed as.
fn fed_type(input: &DeriveInput, syn::Field { ty, .. }: &syn::Field) -> Type {
    let stoa = stoa();
    if is_packed(input) { parse_quote!(#stoa::__private::Unaligned<#ty>) } else { ty.clone() }
}

pub fn is_packed(input: &DeriveInput) -> bool {
    let reprs = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    reprs.filter_map(|repr| repr.meta.require_list().ok()).any(|list| list.tokens.to_string().contains("packed"))
}
