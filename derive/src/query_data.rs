//! `#[derive(QueryData)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{DeriveInput, Error, Fields, GenericArgument, Generics, Ident, Path, PathArguments, Result, Token, Type};
use syn::{parenthesized, parse_quote};

use crate::impls::{stoa, struct_fields};

/// The longest tuple that is query data.
const MAX_MEMBERS: usize = 12;

#[derive(Default)]
struct Options {
    is_mutable: bool,
    /// For the items.
    derives: Vec<Path>,
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, name, visibility) = (stoa(), &input.ident, &input.vis);
    let (fields, options) = (struct_fields(input, "`#[derive(QueryData)]`")?, options(input)?);
    check(input, fields, &options)?;

    let mut generics = input.generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!('static)));
    let (impl_generics, arguments, where_clause) = generics.split_for_impl();
    let derived = Derived { input, fields, generics: &generics, derives: &options.derives };
    let types = Vec::from_iter(fields.iter().map(|syn::Field { ty, .. }| quote!(#ty)));

    let mut tokens = TokenStream::new();
    let mut read_only = name.clone();
    if options.is_mutable {
        read_only = format_ident!("{name}ReadOnly");
        let doc = format!("`{name}`, with `&T` for each `&mut T`.");
        tokens.extend(quote! {
            #[doc = #doc]
            #[allow(dead_code)]
            #visibility struct #read_only #impl_generics (::core::marker::PhantomData<#name #arguments>) #where_clause;
        });
        let types = Vec::from_iter(types.iter().map(|ty| quote!(<#ty as #stoa::QueryData>::ReadOnly)));
        tokens.extend(derived.data(&read_only, &types, &read_only));
    }
    tokens.extend(derived.data(name, &types, &read_only));

    // Nobody makes a value of the struct, so its fields would count as never read.
    let members = fields.members();
    Ok(quote! {
        #tokens
        const _: () = {
            #[allow(dead_code)]
            fn __read_fields #impl_generics (__data: &#name #arguments) #where_clause { #(let _ = &__data.#members;)* }
        };
    })
}

fn options(input: &DeriveInput) -> Result<Options> {
    let mut options = Options::default();
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("query_data")) {
        attribute.parse_nested_meta(|option| {
            if option.path.is_ident("mutable") {
                options.is_mutable = true;
            } else if option.path.is_ident("derive") {
                let list;
                parenthesized!(list in option.input);
                options.derives.extend(Punctuated::<Path, Token![,]>::parse_terminated(&list)?);
            } else {
                return Err(option.error("expected `mutable` or `derive(..)`"));
            }
            Ok(())
        })?;
    }
    Ok(options)
}

/// Only for the sake of clear errors: the compiler would refuse each of these anyway.
fn check(input: &DeriveInput, fields: &Fields, options: &Options) -> Result<()> {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(Error::new_spanned(lifetime, "query data has no lifetime; write `&'static T` for a component"));
    }
    if fields.is_empty() {
        return Err(Error::new_spanned(&input.ident, "`#[derive(QueryData)]` needs at least one field"));
    }
    match fields.iter().find(|field| !options.is_mutable && writes(&field.ty)) {
        Some(field) => {
            Err(Error::new_spanned(&field.ty, "this field writes: add `#[query_data(mutable)]` to the struct"))
        }
        None => Ok(()),
    }
}

/// Whether it is plain from its spelling that a field writes.
fn writes(ty: &Type) -> bool {
    match ty {
        Type::Reference(reference) => reference.mutability.is_some(),
        Type::Tuple(tuple) => tuple.elems.iter().any(writes),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| match &last.arguments {
            PathArguments::AngleBracketed(list) if last.ident == "Option" => {
                list.args.iter().any(|argument| matches!(argument, GenericArgument::Type(ty) if writes(ty)))
            }
            _ => false,
        }),
        _ => false,
    }
}

/// What the struct and its read-only form have in common.
struct Derived<'a> {
    input: &'a DeriveInput,
    fields: &'a Fields,
    generics: &'a Generics,
    derives: &'a [Path],
}

impl Derived<'_> {
    /// The items and impls of the data `name`, whose fields have these `types`.
    fn data(&self, name: &Ident, types: &[TokenStream], read_only: &Ident) -> TokenStream {
        let (stoa, derives) = (stoa(), self.derives);
        let (item, lanes) = (format_ident!("{name}Item"), format_ident!("__{name}Lanes"));
        let (impl_generics, arguments, where_clause) = self.generics.split_for_impl();
        let [lent, row] = [parse_quote!('__w), parse_quote!('__row)].map(|lifetime| self.with_lifetime(lifetime));
        let ((lent_generics, lent_arguments, _), (_, row_arguments, _)) = (lent.split_for_impl(), row.split_for_impl());

        let doc = format!("What a query of `{name}` yields for one entity.");
        let item_struct = self.mirror(&item, &lent, types, quote!(Item));
        let lanes_struct = self.mirror(&lanes, &lent, types, quote!(Lanes));

        let values = Vec::from_iter((0..types.len()).map(|index| format_ident!("__field{index}")));
        let (tuple, pattern) = (tuple_of(types), tuple_of(&Vec::from_iter(values.iter().map(|value| quote!(#value)))));
        let members = self.fields.members();
        let named = quote!({ #(#members: #values),* });

        // Each `unsafe impl` is sound because `read_only` is `name` itself, or else gets two like them. The struct's
        // own fields play no part, so it does not matter if an attribute macro rewrites them.
        quote! {
            #[doc = #doc]
            #[derive(#(#derives),*)]
            #item_struct

            #[doc(hidden)]
            #lanes_struct

            #[automatically_derived]
            unsafe impl #impl_generics #stoa::__private::named::NamedData for #name #arguments #where_clause {
                type Tuple = #tuple;
                type ReadOnly = #read_only #arguments;
                type Item<'__w> = #item #lent_arguments;
                type Lanes<'__w> = #lanes #lent_arguments;

                #[inline(always)]
                fn name_item<'__w>(#pattern: <Self::Tuple as #stoa::QueryData>::Item<'__w>) -> Self::Item<'__w> {
                    #item #named
                }

                #[inline(always)]
                fn name_lanes<'__w>(#pattern: <Self::Tuple as #stoa::QueryData>::Lanes<'__w>) -> Self::Lanes<'__w> {
                    #lanes #named
                }
            }

            #[automatically_derived]
            unsafe impl #impl_generics #stoa::QueryData for #name #arguments #where_clause {
                #stoa::__private::forward_query_data!();
            }

            #[automatically_derived]
            impl #lent_generics #stoa::__private::RowData for #item #lent_arguments #where_clause {
                type Item<'__call, '__row> = #item #row_arguments;
                type Data = #name #arguments;
                type Fetched<'__row> = ::core::mem::ManuallyDrop<::core::option::Option<#item #row_arguments>>;

                #[inline(always)]
                unsafe fn from_row<'__row>(__row: <Self::Data as #stoa::QueryData>::Item<'__row>) -> Self::Fetched<'__row> {
                    ::core::mem::ManuallyDrop::new(::core::option::Option::Some(__row))
                }

                #[inline(always)]
                fn item<'__call, '__row>(__fetched: &'__call mut Self::Fetched<'__row>) -> Self::Item<'__call, '__row> {
                    __fetched.take().expect("`item` is called once for each row")
                }
            }
        }
    }

    /// A struct like the user's, in which each field is the associated type `view` of its data.
    fn mirror(&self, name: &Ident, generics: &Generics, types: &[TokenStream], view: TokenStream) -> TokenStream {
        let (stoa, visibility, where_clause) = (stoa(), &self.input.vis, &generics.where_clause);
        let fields = self.fields.iter().zip(types).map(|(syn::Field { attrs, vis, ident, .. }, ty)| {
            let docs = attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
            let label = ident.as_ref().map(|ident| quote!(#ident:));
            quote!(#(#docs)* #vis #label <#ty as #stoa::QueryData>::#view<'__w>)
        });
        let body = match self.fields {
            Fields::Unnamed(_) => quote!((#(#fields),*) #where_clause;),
            _ => quote!(#where_clause { #(#fields),* }),
        };
        quote! {
            #[allow(dead_code, non_camel_case_types, non_snake_case)]
            #visibility struct #name #generics #body
        }
    }

    fn with_lifetime(&self, lifetime: syn::GenericParam) -> Generics {
        let mut generics = self.generics.clone();
        generics.params.insert(0, lifetime);
        generics
    }
}

/// A tuple type or pattern, nested where there are too many members for one.
fn tuple_of(members: &[TokenStream]) -> TokenStream {
    if members.len() <= MAX_MEMBERS {
        return quote!((#(#members,)*));
    }
    tuple_of(&Vec::from_iter(members.chunks(MAX_MEMBERS).map(tuple_of)))
}
