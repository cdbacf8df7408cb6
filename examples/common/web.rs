//! What stands in for the command line and the terminal in a web page.

use web_sys::{UrlSearchParams, console};

/// The flags that save a file once the app has ended, which in a window is long after `run` returns.
const OUTPUTS: [&str; 3] = ["dump", "report", "screenshot"];

/// Reads `?balls=500&splat` as `--balls=500 --splat`.
pub fn options<O: clap::Parser>() -> Result<O, String> {
    std::panic::set_hook(Box::new(|panic| print_error(&panic.to_string())));

    let search = web_sys::window().and_then(|window| window.location().search().ok()).unwrap_or_default();
    let query = UrlSearchParams::new_with_str(&search).map_err(|_| "the query string cannot be read")?;
    if let Some(output) = OUTPUTS.iter().find(|output| query.has(output) && !query.has("no-render")) {
        return Err(format!("a page saves no files. With `no-render`, it prints a dump or a report; drop `{output}`"));
    }
    let names = query.keys().into_iter().filter_map(|name| name.ok()?.as_string());
    let flags = names.map(|name| match query.get(&name).filter(|value| !value.is_empty()) {
        Some(value) => format!("--{name}={value}"),
        None => format!("--{name}"),
    });
    O::try_parse_from(["page".into()].into_iter().chain(flags))
        .map_err(|error| error.to_string().trim_start_matches("error: ").into())
}

pub fn print(text: &str) {
    console::log_1(&text.into());
}

pub fn print_error(text: &str) {
    console::error_1(&text.into());
}
