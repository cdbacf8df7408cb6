use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, Fields, Member, Result, Token, Type, parse_quote};

use crate::checksum;
use crate::impls::{implement, shareable, stoa, struct_fields};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let stoa = stoa();
    let target = target_of(input, struct_fields(input, "`#[derive(EntityEvent)]`")?)?;

    let (mut propagates, mut auto_propagates) = (false, false);
    let mut relation: Type = parse_quote!(#stoa::ChildOf);
    for attribute in input.attrs.iter().filter(|found| found.path().is_ident("entity_event")) {
        attribute.parse_nested_meta(|option| {
            propagates = true;
            if option.path.is_ident("auto_propagate") {
                auto_propagates = true;
            } else if !option.path.is_ident("propagate") {
                return Err(option.error("expected `propagate`, `propagate = Relation` or `auto_propagate`"));
            } else if option.input.peek(Token![=]) {
                relation = option.value()?.parse()?;
            }
            Ok(())
        })?;
    }

    let option = quote!(::core::option::Option);
    let next = if propagates {
        quote!(#option::Some(|__world, __entity| __world.related::<#relation>().target(__entity)))
    } else {
        quote!(#option::None)
    };
    let snapshot_info = checksum::snapshot_info(input, checksum::is_transient(input, "event")?, quote!(#option::None));
    let event = quote! {
        #snapshot_info

        const EVENT_TARGETING: #option<#stoa::__private::EventTargeting<Self>> =
            #option::Some(#stoa::__private::EventTargeting {
                target: |__event| &mut __event.#target,
                next: #next,
                is_acyclic: <#relation as #stoa::Relation>::ACYCLIC,
                auto_propagates: #auto_propagates,
            });
    };
    let entity_event = quote! { fn event_target(&self) -> #stoa::Entity { self.#target } };

    let generics = shareable(input);
    let mut output = implement(input, &generics, quote!(Event), event);
    output.extend(implement(input, &generics, quote!(EntityEvent), entity_event));
    Ok(output)
}

fn target_of(input: &DeriveInput, fields: &Fields) -> Result<Member> {
    let is_marked = |field: &syn::Field| field.attrs.iter().any(|found| found.path().is_ident("event_target"));
    let mut marked = fields.iter().zip(fields.members()).filter(|(field, _)| is_marked(field));
    let first = marked.next().map(|(_, member)| member);
    if let Some((second, _)) = marked.next() {
        return Err(Error::new_spanned(second, "only one field can be the `#[event_target]`"));
    }
    let named = || fields.members().find(|member| matches!(member, Member::Named(name) if name == "entity"));
    let only = || fields.members().next().filter(|_| fields.len() == 1);
    first.or_else(named).or_else(only).ok_or_else(|| {
        Error::new_spanned(
            &input.ident,
            "an `EntityEvent` needs a field named `entity`, or one marked `#[event_target]`",
        )
    })
}
