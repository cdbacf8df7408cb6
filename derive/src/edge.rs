use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{DeriveInput, Error, Ident, Result};

use crate::checksum;
use crate::impls::{bounded, implement, shareable, stoa};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (mut symmetric, mut exclusive, mut on_source, mut on_target) = (false, false, "Keep", "Keep");
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("edge")) {
        attribute.parse_nested_meta(|option| {
            match option.path.get_ident().map(ToString::to_string).unwrap_or_default().as_str() {
                "symmetric" => symmetric = true,
                "exclusive" => exclusive = true,
                "on_source_despawn" => on_source = cleanup(&option)?,
                "on_target_despawn" => on_target = cleanup(&option)?,
                _ => {
                    return Err(
                        option.error("expected `symmetric`, `exclusive`, `on_source_despawn` or `on_target_despawn`")
                    );
                }
            }
            Ok(())
        })?;
    }
    if symmetric && on_source != on_target {
        let message = "a symmetric edge has no direction: give `on_source_despawn` and `on_target_despawn` one value";
        return Err(Error::new_spanned(&input.ident, message));
    }

    let stoa = stoa();
    let [on_source, on_target] = [on_source, on_target].map(|variant| quote::format_ident!("{variant}"));
    let snapshot_info = checksum::snapshot_info(input, false, quote!(::core::option::Option::None));
    let items = quote! {
        const RULES: #stoa::__private::EdgeRules = #stoa::__private::EdgeRules {
            symmetric: #symmetric,
            exclusive: #exclusive,
            on_source_despawn: #stoa::__private::Cleanup::#on_source,
            on_target_despawn: #stoa::__private::Cleanup::#on_target,
        };

        #snapshot_info
    };
    Ok(implement(input, &bounded(input, shareable(input), quote!(::core::clone::Clone)), quote!(Edge), items))
}

/// The name of the variant of `Cleanup`.
fn cleanup(option: &ParseNestedMeta<'_>) -> Result<&'static str> {
    let value: Ident = option.value()?.parse()?;
    match value.to_string().as_str() {
        "keep" => Ok("Keep"),
        "despawn" => Ok("Despawn"),
        "despawn_if_last" => Ok("DespawnIfLast"),
        _ => Err(Error::new_spanned(value, "expected `keep`, `despawn` or `despawn_if_last`")),
    }
}
