use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{DeriveInput, Error, Expr, Fields, Generics, Result, Token, Type};

use crate::{bounded, implement, shareable, split, stoa, struct_fields};

#[derive(Default)]
struct Options {
    soa: bool,
    track: bool,
    clone: bool,
    index: Option<Index>,
    on_add: Option<Expr>,
    on_remove: Option<Expr>,
    required: Vec<Requirement>,
}

enum Index {
    Key,
    Relation { cascade: bool },
}

/// `Type` or `Type = value`.
struct Requirement {
    ty: Type,
    value: Option<Expr>,
}

impl Parse for Requirement {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let ty = input.parse()?;
        let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { ty, value })
    }
}

impl Options {
    fn of(input: &DeriveInput) -> Result<Self> {
        let mut options = Self::default();
        for attribute in &input.attrs {
            if attribute.path().is_ident("require") {
                options
                    .required
                    .extend(attribute.parse_args_with(Punctuated::<Requirement, Token![,]>::parse_terminated)?);
            } else if attribute.path().is_ident("component") {
                attribute.parse_nested_meta(|option| options.set(&option))?;
            }
        }
        Ok(options)
    }

    fn set(&mut self, option: &syn::meta::ParseNestedMeta<'_>) -> Result<()> {
        match option.path.get_ident().map(ToString::to_string).unwrap_or_default().as_str() {
            "soa" => self.soa = true,
            "track" => self.track = true,
            "clone" => self.clone = true,
            "on_add" => self.on_add = Some(option.value()?.parse()?),
            "on_remove" => self.on_remove = Some(option.value()?.parse()?),
            "key" | "relation" if self.index.is_some() => {
                return Err(option.error("a component can be one key or one relation"));
            }
            "key" => self.index = Some(Index::Key),
            "relation" => {
                let cascade = option.input.peek(syn::token::Paren);
                if cascade {
                    option.parse_nested_meta(|inner| {
                        if inner.path.is_ident("cascade") { Ok(()) } else { Err(inner.error("expected `cascade`")) }
                    })?;
                }
                self.index = Some(Index::Relation { cascade });
            }
            _ => {
                return Err(
                    option.error("expected `soa`, `track`, `clone`, `key`, `relation`, `on_add` or `on_remove`")
                );
            }
        }
        Ok(())
    }
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, options) = (stoa(), Options::of(input)?);
    let private = quote!(#stoa::__private);

    let mut generics = shareable(input);
    if options.clone {
        generics = bounded(input, generics, quote!(::core::clone::Clone));
    }
    let mut output = TokenStream::new();
    if options.soa {
        let fields;
        (generics, fields) = split::derive(input, generics)?;
        output.extend(fields);
    }
    if options.track {
        output.extend(implement(input, &generics, quote!(Tracked), quote!()));
    }
    let index = match options.index {
        None => None,
        Some(Index::Key) => {
            generics = bounded(input, generics, quote!(::core::hash::Hash + ::core::cmp::Eq + ::core::clone::Clone));
            output.extend(implement(input, &generics, quote!(Key), quote!()));
            Some(quote!(#private::IndexHooks::key::<Self>()))
        }
        Some(Index::Relation { cascade }) => {
            output.extend(relation(input, &generics, cascade)?);
            Some(quote!(#private::IndexHooks::relation::<Self>()))
        }
    };

    let layout = if options.soa { quote!(Split) } else { quote!(Whole) };
    let tracking = if options.track { quote!(TrackingOn) } else { quote!(TrackingOff) };
    let (index, on_add, on_remove) = (optional(index), optional(options.on_add), optional(options.on_remove));
    let requirements = options.required.iter().map(|Requirement { ty, value }| match value {
        Some(value) => quote!(__requirements.add::<#ty>(|| #value);),
        None => quote!(__requirements.add::<#ty>(<#ty as ::core::default::Default>::default);),
    });
    let items = quote! {
        type Layout = #private::#layout;
        type Tracking = #private::#tracking;

        const HOOKS: #private::Hooks = #private::Hooks { on_add: #on_add, on_remove: #on_remove, index: #index };

        fn require(__requirements: &mut #private::Requirements<'_>) {
            #(#requirements)*
        }

        fn cloner() -> ::core::option::Option<fn(&Self) -> Self> {
            use #private::NotClone as _;
            #private::CloneProbe::<Self>::cloner()
        }
    };
    output.extend(implement(input, &generics, quote!(Component), items));
    Ok(output)
}

fn relation(input: &DeriveInput, generics: &Generics, cascade: bool) -> Result<TokenStream> {
    let stoa = stoa();
    if !matches!(struct_fields(input, "a relation")?, Fields::Unnamed(fields) if fields.unnamed.len() == 1) {
        return Err(Error::new_spanned(&input.ident, "a relation is a tuple struct of one `Entity`"));
    }
    let items = quote! {
        const CASCADES: ::core::primitive::bool = #cascade;

        fn pointing_at(__target: #stoa::Entity) -> Self { Self(__target) }

        fn pointee(self) -> #stoa::Entity { self.0 }
    };
    Ok(implement(input, generics, quote!(Relation), items))
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}
