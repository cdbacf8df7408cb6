//! The derive macros of Stoa. Use them through the `stoa` crate, whose traits document them.
//!
//! They emit only metadata and thin accessors. Allocation, moves and drops are the library's.

#![forbid(unsafe_code)]

mod action;
mod bundle;
mod checksum;
mod component;
mod edge;
mod entity_event;
mod field;
mod impls;
#[cfg(feature = "kernels")]
mod kernel;
mod library_path;
mod map_entities;
mod query_data;
mod reflect;
mod split;
mod stage;
mod states;
mod system_param;

use proc_macro::TokenStream;
use proc_macro2::{Span, TokenStream as Tokens};
use quote::quote;
use syn::{DeriveInput, Error, Result};

use crate::impls::with_snapshot_info;
use crate::library_path::library_path;

/// Implements `Component`.
#[proc_macro_derive(Component, attributes(component, entities, require))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    expand(input, |input| Ok(described(component::derive(input)?, input, quote!(Component))))
}

/// Implements `Bundle` for a struct whose fields are bundles.
#[proc_macro_derive(Bundle)]
pub fn derive_bundle(input: TokenStream) -> TokenStream {
    expand(input, bundle::derive)
}

/// Implements `Field` for a fieldless enum, or a struct of fields.
#[proc_macro_derive(Field)]
pub fn derive_field(input: TokenStream) -> TokenStream {
    expand(input, |input| Ok(described(field::derive(input)?, input, quote!(Field))))
}

/// Implements `Checksum` for a struct or an enum whose fields all have it.
#[proc_macro_derive(Checksum)]
pub fn derive_checksum(input: TokenStream) -> TokenStream {
    expand(input, checksum::derive)
}

/// Implements `Reflect` for a struct or an enum.
#[proc_macro_derive(Reflect, attributes(reflect))]
pub fn derive_reflect(input: TokenStream) -> TokenStream {
    expand(input, reflect::derive)
}

/// Implements `MapEntities` for a struct or an enum, by the fields that are marked `#[entities]`.
#[proc_macro_derive(MapEntities, attributes(entities))]
pub fn derive_map_entities(input: TokenStream) -> TokenStream {
    expand(input, map_entities::derive)
}

/// Implements `Resource`.
#[proc_macro_derive(Resource, attributes(resource))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    expand(input, |input| {
        let resource = with_snapshot_info(input, "resource", quote!(Resource), reflect::reflected_shape(input)?)?;
        Ok(described(resource, input, quote!(Resource)))
    })
}

/// Implements `Event`.
#[proc_macro_derive(Event, attributes(event))]
pub fn derive_event(input: TokenStream) -> TokenStream {
    expand(input, |input| with_snapshot_info(input, "event", quote!(Event), quote!()))
}

/// Implements `Edge`.
#[proc_macro_derive(Edge, attributes(edge))]
pub fn derive_edge(input: TokenStream) -> TokenStream {
    expand(input, edge::derive)
}

/// Implements `Event` and `EntityEvent` for a struct with a field that is its target.
#[proc_macro_derive(EntityEvent, attributes(event, entity_event, event_target))]
pub fn derive_entity_event(input: TokenStream) -> TokenStream {
    expand(input, entity_event::derive)
}

/// Implements `Stage` for a unit struct or a fieldless enum.
#[proc_macro_derive(Stage)]
pub fn derive_stage(input: TokenStream) -> TokenStream {
    expand(input, stage::derive)
}

/// Implements `SystemSet` for a unit struct or a fieldless enum.
#[proc_macro_derive(SystemSet)]
pub fn derive_system_set(input: TokenStream) -> TokenStream {
    expand(input, stage::derive_set)
}

/// Implements `QueryData` for a struct whose fields are query data, with `&'static T` for a component.
///
/// For a struct `Foo` it declares `FooItem`, which has the same fields, and is what a query yields and a row system
/// takes. The types of the fields must be as visible as the struct.
///
/// | Option of `#[query_data(..)]` | Effect |
/// |---|---|
/// | `mutable` | Lets fields write. It also declares `FooReadOnly` and `FooReadOnlyItem`, which `iter` and `get` yield |
/// | `derive(..)` | Derives these traits for the items. It adds no bound for the item of a generic field |
#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn derive_query_data(input: TokenStream) -> TokenStream {
    expand(input, query_data::derive)
}

/// Implements `Action` for a fieldless enum.
#[proc_macro_derive(Action)]
pub fn derive_action(input: TokenStream) -> TokenStream {
    expand(input, action::derive)
}

/// Implements `States` for a fieldless enum.
#[proc_macro_derive(States, attributes(states))]
pub fn derive_states(input: TokenStream) -> TokenStream {
    expand(input, states::derive)
}

/// Implements `SystemParam` for a struct with one lifetime whose fields are system parameters.
#[proc_macro_derive(SystemParam)]
pub fn derive_system_param(input: TokenStream) -> TokenStream {
    expand(input, system_param::derive)
}

/// Lets a row system run on the GPU too, with the same bits. It stays an ordinary function.
///
/// It also goes on each helper that a kernel calls, on the `impl` block of each method, and on a struct or a fieldless
/// enum that derives none of `Component`, `Resource` and `Field`. `docs/kernels.md` says what a kernel may contain.
#[cfg(feature = "kernels")]
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, mut item: TokenStream) -> TokenStream {
    let beside = checked(|| kernel::expand(options.into(), item.clone().into()));
    item.extend(beside);
    item
}

/// Proves to storage where the numbers of one of the library's own structs are.
#[cfg(feature = "kernels")]
#[doc(hidden)]
#[proc_macro_derive(Plain)]
pub fn derive_plain(input: TokenStream) -> TokenStream {
    expand(input, kernel::plain::derive)
}

/// Adds to the output of the derive `via` what lets kernels use the type.
#[cfg_attr(not(feature = "kernels"), expect(unused))]
fn described(mut output: Tokens, input: &DeriveInput, via: Tokens) -> Tokens {
    #[cfg(feature = "kernels")]
    output.extend(kernel::shape::derived(input, via));
    output
}

fn expand(input: TokenStream, derive: impl FnOnce(&DeriveInput) -> Result<Tokens>) -> TokenStream {
    checked(|| derive(&syn::parse(input)?))
}

/// The output of a macro, or its error.
fn checked(output: impl FnOnce() -> Result<Tokens>) -> TokenStream {
    if syn::parse_str::<syn::Path>(&library_path()).is_err() {
        let message = "`path` under `[package.metadata.stoa]` must be that of a module, such as \"my_engine::prelude\"";
        return Error::new(Span::call_site(), message).into_compile_error().into();
    }
    output().unwrap_or_else(Error::into_compile_error).into()
}
