//! Does what `wasm-bindgen --target web --out-name example` does, with nothing to install.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [wasm, folder] = &arguments[..] else { return Err("expected a wasm file and a folder to write to".into()) };
    Ok(Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .out_name("example")
        .omit_default_module_path(false)
        .generate(folder)?)
}
