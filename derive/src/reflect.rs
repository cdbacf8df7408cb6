//! `#[derive(Reflect)]`, and the shape that every component and resource has without it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Member, Result, parse_quote};

use crate::checksum::is_packed;
use crate::impls::{bounded, implement, stoa};

/// A struct, whose name here is empty, or one variant of an enum.
pub struct Variant<'a> {
    name: String,
    pub path: TokenStream,
    pub fields: &'a Fields,
}

/// `None` if the fields cannot be borrowed.
pub fn variants(input: &DeriveInput) -> Option<Vec<Variant<'_>>> {
    match &input.data {
        Data::Struct(data) if !is_packed(input) => {
            Some(vec![Variant { name: String::new(), path: quote!(Self), fields: &data.fields }])
        }
        Data::Enum(data) => Some(Vec::from_iter(data.variants.iter().map(|syn::Variant { ident, fields, .. }| {
            Variant { name: ident.unraw().to_string(), path: quote!(Self::#ident), fields }
        }))),
        _ => None,
    }
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let stoa = stoa();
    let private = quote!(#stoa::__private);
    let refusal =
        || Error::new_spanned(&input.ident, "`#[derive(Reflect)]` needs an enum, or a struct that is not packed");
    let variants = variants(input).ok_or_else(refusal)?;
    if let Data::Enum(data) = &input.data
        && let Some(misplaced) = data.variants.iter().flat_map(|variant| &variant.attrs).find(is_ours)
    {
        return Err(Error::new_spanned(misplaced, "this attribute goes on the type or on a field, not on a variant"));
    }
    let mut generics = input.generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(#stoa::Reflect)));
    let generics = bounded(input, generics, quote!('static));

    let is_writable = !is_read_only(&input.attrs)?;
    let shape = shape(&variants, is_writable, is_read_only)?;
    let constructors =
        variants.iter().enumerate().filter(|_| is_writable).map(|(number, Variant { path, fields, .. })| {
            let (members, types, positions) = (fields.members(), fields.iter().map(|field| &field.ty), 0..fields.len());
            quote! {
                #number => ::core::result::Result::Ok(
                    #path { #(#members: #private::ShapeProbe::<#types>::build(__parts.field(#positions)?)?),* }
                ),
            }
        });
    let items = quote! {
        const OWN_SHAPE: &'static #private::Shape = {
            use #private::Unreflected as _;
            #shape
        };

        const COPY_PROOF: ::core::option::Option<#private::CopyProof<Self>> = {
            use #private::Lacking as _;
            #private::Probe::<Self>::COPY
        };

        #[inline]
        fn from_reflected_value(__value: &#stoa::Value) -> ::core::result::Result<Self, #stoa::ReflectError> {
            use #private::Unreflected as _;
            let __parts = #private::Parts::of(<Self as #stoa::Reflect>::OWN_SHAPE, __value)?;
            match __parts.variant {
                #(#constructors)*
                _ => ::core::unreachable!(),
            }
        }
    };
    Ok(implement(input, &generics, quote!(Reflect), items))
}

/// The `REFLECTED_SHAPE` constant of a component or a resource: that of `Reflect` if it has one, or else one for reading.
pub fn reflected_shape(input: &DeriveInput) -> Result<TokenStream> {
    let stoa = stoa();
    let private = quote!(#stoa::__private);
    let Some(variants) = variants(input) else { return Ok(TokenStream::new()) };
    // `#[reflect(..)]` is not this derive's attribute, so it may be another crate's.
    let shape = shape(&variants, false, |_| Ok(false))?;
    Ok(quote! {
        const REFLECTED_SHAPE: &'static #private::Shape = {
            use #private::Unreflected as _;
            match #private::ShapeProbe::<Self>::OWN {
                ::core::option::Option::Some(__own) => __own,
                ::core::option::Option::None => #shape,
            }
        };
    })
}

/// An expression of type `&'static Shape`.
fn shape(
    variants: &[Variant<'_>],
    is_writable: bool,
    is_read_only: fn(&[Attribute]) -> Result<bool>,
) -> Result<TokenStream> {
    let stoa = stoa();
    let (private, some, none) =
        (quote!(#stoa::__private), quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
    let (mut shapes, mut arms, mut arms_mut) = (Vec::new(), Vec::new(), Vec::new());
    for (number, Variant { name, path, fields }) in variants.iter().enumerate() {
        let read_only = fields.iter().map(|field| is_read_only(&field.attrs)).collect::<Result<Vec<_>>>()?;
        let names = fields.members().map(|member| match member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        });
        let types = fields.iter().map(|field| &field.ty);
        shapes.push(quote!(#private::VariantShape {
            name: #name,
            fields: &[#(#private::FieldShape { name: #names, shape: #private::ShapeProbe::<#types>::shape, read_only: #read_only }),*],
        }));

        let (members, positions) = (fields.members(), 0..fields.len());
        let values = Vec::from_iter((0..fields.len()).map(|position| format_ident!("__field{position}")));
        let pattern = quote!(#some(#path { #(#members: #values,)* .. }));
        let field = quote!(match __position { #(#positions => #some(#values),)* _ => #none });
        arms.push(quote!(#pattern => (#number, #field),));
        arms_mut.push(quote!(#pattern => #field,));
    }

    let pick = match variants {
        [only] if only.fields.is_empty() => quote!(#private::Shape::no_fields),
        _ => quote!(|__value, __position| match __value.downcast_ref::<Self>() { #(#arms)* _ => (0, #none) }),
    };
    let (pick_mut, assign) = if is_writable {
        let pick = quote!(|__value, __position| match __value.downcast_mut::<Self>() { #(#arms_mut)* _ => #none });
        (quote!(#some(#pick)), quote!(#some(#private::assign::<Self>)))
    } else {
        (none.clone(), none)
    };
    Ok(quote! {
        const { &#private::Shape::record(::core::any::type_name::<Self>, &[#(#shapes),*], #pick, #pick_mut, #assign) }
    })
}

fn is_ours(attribute: &&Attribute) -> bool {
    attribute.path().is_ident("reflect")
}

fn is_read_only(attributes: &[Attribute]) -> Result<bool> {
    let mut read_only = false;
    for attribute in attributes.iter().filter(is_ours) {
        attribute.parse_nested_meta(|option| {
            read_only = option.path.is_ident("read_only");
            if read_only { Ok(()) } else { Err(option.error("expected `read_only`")) }
        })?;
    }
    Ok(read_only)
}
