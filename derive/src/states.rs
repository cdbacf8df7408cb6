use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, Result};

use crate::checksum;
use crate::impls::{implement, shareable};
use crate::stage::variant_name;

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let Some(name) = variant_name(input) else {
        let message = "`#[derive(States)]` needs a fieldless enum; keep a level's number or the like in a resource";
        return Err(Error::new_spanned(&input.ident, message));
    };
    let transient = checksum::is_transient(input, "states")?;
    let items = quote! {
        const TRANSIENT: ::core::primitive::bool = #transient;

        fn name_of(__value: &Self) -> &'static ::core::primitive::str { #name }
    };
    Ok(implement(input, &shareable(input), quote!(States), items))
}
