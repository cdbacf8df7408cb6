use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Error, GenericParam, Result, parse_quote};

use crate::impls::{stoa, struct_fields};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, name, visibility) = (stoa(), &input.ident, &input.vis);
    let fields = struct_fields(input, "`#[derive(SystemParam)]`")?;
    let [lifetime] = input.generics.lifetimes().map(|parameter| &parameter.lifetime).collect::<Vec<_>>()[..] else {
        return Err(Error::new_spanned(
            name,
            "a system parameter has exactly one lifetime; write `&'static T` in queries",
        ));
    };

    let mut generics = input.generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!('static)));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let arguments = generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Lifetime(_) => None,
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
    });
    let arguments = quote!(#(#arguments),*);

    // Nested pairs, so that there is no limit on the number of fields.
    let members = fields.members();
    let values: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
    let pattern = values.iter().rfold(quote!(()), |rest, value| quote!((#value, #rest)));
    let tuple = fields.iter().rfold(quote!(()), |rest, syn::Field { ty, .. }| quote!((#ty, #rest)));

    // Sound because it claims and does what the tuple of its fields does. The state is wrapped so that
    // a public struct may have private fields. The wrapper does the fetching because there the struct's
    // lifetime is that of the loan, which a `ParamSet` needs of its members.
    Ok(quote! {
        const _: () = {
            #visibility struct __State #impl_generics (<#tuple as #stoa::SystemParam>::State) #where_clause;

            impl #impl_generics __State #type_generics #where_clause {
                #[inline]
                unsafe fn fetch(__state: &#lifetime mut __State<'static, #arguments>, __cell: #stoa::__private::WorldCell<#lifetime>) -> #name #type_generics {
                    let #pattern = unsafe { <#tuple as #stoa::SystemParam>::fetch(&mut __state.0, __cell) };
                    #name { #(#members: #values),* }
                }
            }

            #[automatically_derived]
            unsafe impl #impl_generics #stoa::SystemParam for #name #type_generics #where_clause {
                type Item<'__item> = #name<'__item, #arguments>;
                type State = __State<'static, #arguments>;

                fn register(__registrar: &mut #stoa::__private::Registrar<'_>) -> Self::State {
                    __State(<#tuple as #stoa::SystemParam>::register(__registrar))
                }

                fn warm_up(__state: &mut Self::State, __world: &#stoa::World) {
                    <#tuple as #stoa::SystemParam>::warm_up(&mut __state.0, __world);
                }

                fn visit_state(__state: &mut Self::State, __visitor: &mut #stoa::__private::StateVisitor<'_>) {
                    <#tuple as #stoa::SystemParam>::visit_state(&mut __state.0, __visitor);
                }

                #[inline]
                unsafe fn fetch<'__item>(__state: &'__item mut Self::State, __cell: #stoa::__private::WorldCell<'__item>) -> Self::Item<'__item> {
                    unsafe { __State::<'__item, #arguments>::fetch(__state, __cell) }
                }
            }
        };
    })
}
