//! An attribute macro that replaces its item with its argument, after the derives above it have seen the item.

extern crate proc_macro;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn to(replacement: TokenStream, _: TokenStream) -> TokenStream {
    replacement
}
