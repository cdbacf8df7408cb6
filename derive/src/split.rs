//! `#[component(soa)]`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{DeriveInput, Fields, Generics, Ident, Result, parse_quote};

use crate::impls::{bound_fields, bounded, confirm_fields, stoa, struct_fields};

/// Returns the generics with the bounds that splitting needs, and the impl of `Fields`.
pub fn derive(input: &DeriveInput, generics: Generics) -> Result<(Generics, TokenStream)> {
    let (stoa, name) = (stoa(), &input.ident);
    let private = quote!(#stoa::__private);
    let fields = struct_fields(input, "`#[component(soa)]`")?;
    let generics = bound_fields(bounded(input, generics, quote!(::core::marker::Copy)), fields, quote!(#stoa::Field));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let members: Vec<_> = fields.members().collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let (count, indices) = (fields.len(), Vec::from_iter(0..fields.len()));

    let mut lane_generics = generics.clone();
    lane_generics.params.insert(0, parse_quote!('__lanes));
    let (_, lane_arguments, _) = lane_generics.split_for_impl();
    let (lanes, lanes_mut) = (format_ident!("__{}Lanes", name), format_ident!("__{}LanesMut", name));
    let structs = [(&lanes, quote!()), (&lanes_mut, quote!(mut))]
        .map(|(name, kind)| lanes_struct(input, fields, name, &lane_generics, kind));
    let marker = marker_member(fields);
    let cut = quote!({ #(#members: __cutter.cut(),)* #marker: ::core::marker::PhantomData });

    // Sound because the compiler confirms the fields, and supplies every offset.
    let confirmation = confirm_fields(fields);
    let tokens = quote! {
        const _: () = {
            #(#structs)*

            #[automatically_derived]
            unsafe impl #impl_generics #private::Fields for #name #type_generics #where_clause {
                const FIELDS: &'static [#private::FieldInfo] =
                    &[#(#private::FieldInfo::new::<#types>(::core::mem::offset_of!(Self, #members))),*];

                type PerField<__X: ::core::marker::Copy> = [__X; #count];
                type Lanes<'__lanes> = #lanes #lane_arguments;
                type LanesMut<'__lanes> = #lanes_mut #lane_arguments;

                #[inline(always)]
                unsafe fn gather(__lanes: &[::core::ptr::NonNull<::core::primitive::u8>; #count], __row: ::core::primitive::usize) -> Self {
                    Self { #(#members: unsafe { #private::read_field::<#types>(__lanes[#indices], __row) },)* }
                }

                #[inline(always)]
                fn visit(mut __each: impl ::core::ops::FnMut(::core::primitive::usize, ::core::primitive::usize)) {
                    #confirmation
                    #(__each(#indices, const { ::core::mem::size_of::<#types>() });)*
                }

                #[inline(always)]
                fn zip(__old: &Self, __new: &Self, __visitor: &impl #private::FieldVisitor) {
                    #(unsafe { __visitor.field::<#types>(#indices, __old.#members, __new.#members) };)*
                }

                #[inline(always)]
                fn lanes(mut __cutter: #private::LaneCutter<'_, Self>) -> Self::Lanes<'_> { #lanes #cut }

                #[inline(always)]
                fn lanes_mut(mut __cutter: #private::LaneCutterMut<'_, Self>) -> Self::LanesMut<'_> { #lanes_mut #cut }
            }
        };
    };
    Ok((generics, tokens))
}

/// A struct like the component, with a slice for each field.
fn lanes_struct(
    input: &DeriveInput,
    fields: &Fields,
    name: &Ident,
    generics: &Generics,
    mutability: TokenStream,
) -> TokenStream {
    let (visibility, component, (_, type_generics, _)) = (&input.vis, &input.ident, input.generics.split_for_impl());
    let (parameters, _, where_clause) = generics.split_for_impl();
    let slices = fields.iter().map(|syn::Field { vis, ident, ty, .. }| {
        let label = ident.as_ref().map(|ident| quote!(#ident:));
        quote!(#vis #label &'__lanes #mutability [#ty])
    });
    let marker = quote!(::core::marker::PhantomData<&'__lanes #component #type_generics>);
    let body = match fields {
        Fields::Unnamed(_) => quote!((#(#slices,)* #marker) #where_clause;),
        _ => quote!(#where_clause { #(#slices,)* __marker: #marker }),
    };
    let definition = quote! {
        #[doc(hidden)]
        #[allow(dead_code, non_camel_case_types, non_snake_case)]
        #visibility struct #name #parameters #body
    };
    let turbofish = type_generics.as_turbofish();
    replace_self(definition, &quote!(#component #turbofish))
}

/// Spells out `Self`, which would otherwise mean the struct that the tokens are copied into.
pub fn replace_self(tokens: TokenStream, component: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => component.clone(),
        TokenTree::Group(group) => {
            TokenTree::from(Group::new(group.delimiter(), replace_self(group.stream(), component))).into()
        }
        other => TokenStream::from(other),
    };
    tokens.into_iter().map(replace).collect()
}

fn marker_member(fields: &Fields) -> syn::Member {
    match fields {
        Fields::Unnamed(_) => fields.len().into(),
        _ => parse_quote!(__marker),
    }
}
