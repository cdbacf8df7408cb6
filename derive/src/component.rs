use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Error, Expr, Fields, Generics, Result, Token, Type};

use crate::impls::{bounded, implement, shareable, stoa, struct_fields};
use crate::{checksum, map_entities, reflect, split};

#[derive(Default)]
struct Options {
    soa: bool,
    track: bool,
    sparse: bool,
    clone: bool,
    transient: bool,
    shared: bool,
    index: Option<Index>,
    on_add: Option<Expr>,
    on_remove: Option<Expr>,
    required: Vec<Requirement>,
}

enum Index {
    Key { ordered: bool },
    Relation { cascade: bool, acyclic: bool },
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
        let is_ours =
            |attribute: &&Attribute| ["component", "require"].iter().any(|name| attribute.path().is_ident(name));
        if let Some(misplaced) = inner_attributes(&input.data).into_iter().find(is_ours) {
            return Err(Error::new_spanned(misplaced, "this attribute goes on the type, not on a field or a variant"));
        }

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
        if options.transient && options.index.is_some() {
            return Err(Error::new_spanned(&input.ident, "a key or a relation cannot be transient"));
        }
        Ok(options)
    }

    fn set(&mut self, option: &ParseNestedMeta<'_>) -> Result<()> {
        match option.path.get_ident().map(ToString::to_string).unwrap_or_default().as_str() {
            "soa" => self.soa = true,
            "track" => self.track = true,
            "sparse" => self.sparse = true,
            "clone" => self.clone = true,
            "transient" => self.transient = true,
            "shared" => self.shared = true,
            "on_add" => set_hook(&mut self.on_add, option)?,
            "on_remove" => set_hook(&mut self.on_remove, option)?,
            "key" | "relation" if self.index.is_some() => {
                return Err(option.error("a component can be one key or one relation"));
            }
            "key" => {
                let ordered = option.input.peek(syn::token::Paren);
                if ordered {
                    option.parse_nested_meta(|inner| {
                        if inner.path.is_ident("ordered") { Ok(()) } else { Err(inner.error("expected `ordered`")) }
                    })?;
                }
                self.index = Some(Index::Key { ordered });
            }
            "relation" => {
                let (mut cascade, acyclic) = (false, option.input.peek(syn::token::Paren));
                if acyclic {
                    option.parse_nested_meta(|inner| {
                        cascade |= inner.path.is_ident("cascade");
                        let is_known = inner.path.is_ident("cascade") || inner.path.is_ident("acyclic");
                        if is_known { Ok(()) } else { Err(inner.error("expected `cascade` or `acyclic`")) }
                    })?;
                }
                self.index = Some(Index::Relation { cascade, acyclic });
            }
            _ => {
                return Err(option.error(
                    "expected `soa`, `track`, `sparse`, `clone`, `transient`, `shared`, `key`, `relation`, `on_add` or `on_remove`",
                ));
            }
        }
        Ok(())
    }
}

fn set_hook(hook: &mut Option<Expr>, option: &ParseNestedMeta<'_>) -> Result<()> {
    match hook.replace(option.value()?.parse()?) {
        Some(_) => Err(option.error("a component has one hook of each kind: call both functions from one")),
        None => Ok(()),
    }
}

/// The attributes on fields and variants.
fn inner_attributes(data: &Data) -> Vec<&Attribute> {
    match data {
        Data::Struct(data) => data.fields.iter().flat_map(|field| &field.attrs).collect(),
        Data::Union(data) => data.fields.named.iter().flat_map(|field| &field.attrs).collect(),
        Data::Enum(data) => {
            let fields = data.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attrs);
            data.variants.iter().flat_map(|variant| &variant.attrs).chain(fields).collect()
        }
    }
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stoa, options) = (stoa(), Options::of(input)?);
    let private = quote!(#stoa::__private);

    let mut generics = shareable(input);
    if options.clone {
        generics = bounded(input, generics, quote!(::core::clone::Clone));
    }
    if options.transient {
        generics = bounded(input, generics, quote!(::core::default::Default));
    }
    if let Some(Index::Key { ordered }) = options.index {
        generics = bounded(input, generics, quote!(::core::hash::Hash + ::core::cmp::Eq + ::core::clone::Clone));
        if ordered {
            generics = bounded(input, generics, quote!(::core::cmp::Ord));
        }
    }
    let map_entities = map_entities::map_marked_fields(input, &mut generics)?.map(|body| {
        quote! {
            fn map_cloned_entities(__value: &mut Self, __map: &mut dyn ::core::ops::FnMut(#stoa::Entity) -> #stoa::Entity) {
                #body
            }
        }
    });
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
        Some(Index::Key { ordered }) => {
            output.extend(implement(input, &generics, quote!(Key), quote! { const DERIVED: () = (); }));
            if ordered {
                output.extend(implement(
                    input,
                    &generics,
                    quote!(OrderedKey),
                    quote! { const DERIVED_ORDER: () = (); },
                ));
                Some(quote!(#private::IndexHooks::ordered_key::<Self>()))
            } else {
                Some(quote!(#private::IndexHooks::key::<Self>()))
            }
        }
        Some(Index::Relation { cascade, acyclic }) => {
            output.extend(relation(input, &generics, cascade, acyclic)?);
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
    let fresh = options.transient.then(|| quote!(<Self as ::core::default::Default>::default));
    let snapshot_info = checksum::snapshot_info(input, options.transient, optional(fresh));
    let sparse = options.sparse.then(|| quote! { const SPARSE: ::core::primitive::bool = true; });
    let shared = options.shared.then(|| quote! { const SHARED: ::core::primitive::bool = true; });
    let shape = reflect::reflected_shape(input)?;
    let items = quote! {
        type Layout = #private::#layout;
        type Tracking = #private::#tracking;
        #sparse

        const HOOKS: #private::Hooks = #private::Hooks { on_add: #on_add, on_remove: #on_remove, index: #index, ..#private::Hooks::NONE };

        #shared

        fn require(__requirements: &mut #private::Requirements<'_>) {
            #(#requirements)*
        }

        #snapshot_info
        #shape
        #map_entities
    };
    output.extend(implement(input, &generics, quote!(Component), items));
    Ok(output)
}

fn relation(input: &DeriveInput, generics: &Generics, cascade: bool, acyclic: bool) -> Result<TokenStream> {
    let stoa = stoa();
    if !matches!(struct_fields(input, "a relation")?, Fields::Unnamed(fields) if fields.unnamed.len() == 1) {
        return Err(Error::new_spanned(&input.ident, "a relation is a tuple struct of one `Entity`"));
    }
    let items = quote! {
        const CASCADES: ::core::primitive::bool = #cascade;
        const ACYCLIC: ::core::primitive::bool = #acyclic;

        fn pointing_at(__target: #stoa::Entity) -> Self { Self(__target) }

        fn pointee(self) -> #stoa::Entity { self.0 }
    };
    Ok(implement(input, generics, quote!(Relation), items))
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}
