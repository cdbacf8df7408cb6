//! `#[entities]`, on a field of a component or of a type with `#[derive(MapEntities)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Field, Generics, Result, WherePredicate, parse_quote};

use crate::impls::{implement, stoa};
use crate::reflect::{Variant, variants};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, mut generics) = (stoa(), input.generics.clone());
    let Some(body) = map_marked_fields(input, &mut generics)? else {
        return Err(Error::new_spanned(&input.ident, "mark the fields that hold entities with `#[entities]`"));
    };
    let items = quote! {
        fn map_entities(&mut self, __map: &mut dyn ::core::ops::FnMut(#stoa::Entity) -> #stoa::Entity) {
            let __value = self;
            #body
        }
    };
    Ok(implement(input, &generics, quote!(MapEntities), items))
}

/// Code that maps the marked fields of `__value` by `__map`, if there are any. It adds the bounds that this needs.
pub fn map_marked_fields(input: &DeriveInput, generics: &mut Generics) -> Result<Option<TokenStream>> {
    let stoa = stoa();
    let is_mark = |attribute: &&Attribute| attribute.path().is_ident("entities");
    let is_marked = |field: &Field| field.attrs.iter().any(|attribute| is_mark(&attribute));
    let (fields, outer): (Vec<_>, Vec<_>) = match &input.data {
        Data::Struct(data) => (data.fields.iter().collect(), Vec::new()),
        Data::Union(data) => (data.fields.named.iter().collect(), Vec::new()),
        Data::Enum(data) => (
            data.variants.iter().flat_map(|variant| &variant.fields).collect(),
            data.variants.iter().flat_map(|variant| &variant.attrs).collect(),
        ),
    };
    if let Some(misplaced) = input.attrs.iter().chain(outer).find(is_mark) {
        return Err(Error::new_spanned(misplaced, "`#[entities]` goes on a field"));
    }
    let marked = Vec::from_iter(fields.into_iter().filter(|field| is_marked(field)));
    let Some(first) = marked.first() else { return Ok(None) };
    for mark in marked.iter().flat_map(|field| &field.attrs).filter(is_mark) {
        mark.meta.require_path_only()?;
    }
    let variants = variants(input)
        .ok_or_else(|| Error::new_spanned(first, "`#[entities]` needs an enum, or a struct that is not packed"))?;
    if !generics.params.is_empty() {
        let bounds = marked.iter().map(|Field { ty, .. }| -> WherePredicate { parse_quote!(#ty: #stoa::MapEntities) });
        generics.make_where_clause().predicates.extend(bounds);
    }

    let arms = variants.iter().map(|Variant { path, fields, .. }| {
        let marked = fields.members().zip(*fields).filter(|(_, field)| is_marked(field));
        let (members, types): (Vec<_>, Vec<_>) = marked.map(|(member, field)| (member, &field.ty)).unzip();
        let values = Vec::from_iter((0..members.len()).map(|position| format_ident!("__field{position}")));
        quote!(#path { #(#members: #values,)* .. } => { #(<#types as #stoa::MapEntities>::map_entities(#values, __map);)* })
    });
    Ok(Some(quote!(match __value { #(#arms)* })))
}
