use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Result};

use crate::impls::{bound_fields, confirm_fields, shareable, stoa, struct_fields};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, name) = (stoa(), &input.ident);
    let fields = struct_fields(input, "`#[derive(Bundle)]`")?;
    let generics = bound_fields(shareable(input), fields, quote!(#stoa::Bundle));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let members: Vec<_> = fields.members().collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let confirmation = confirm_fields(fields);

    // Sound because the fields do not overlap, and each lists its own components. The closure has
    // the compiler check that they may be moved out, which a `Drop` on the struct forbids.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #impl_generics #stoa::Bundle for #name #type_generics #where_clause {
            const TRAITS: #stoa::__private::BundleTraits =
                #stoa::__private::BundleTraits::NONE #(.and(<#types as #stoa::Bundle>::TRAITS))*;

            #[inline(always)]
            unsafe fn visit(__visitor: &mut impl #stoa::__private::BundleVisitor, __offset: ::core::primitive::usize) {
                #confirmation
                let _ = |__bundle: Self| (#(__bundle.#members,)*);
                #(unsafe { <#types as #stoa::Bundle>::visit(__visitor, __offset + ::core::mem::offset_of!(Self, #members)) };)*
            }
        }
    })
}
