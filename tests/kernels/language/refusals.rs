//! What the compiler refuses. Each kernel has a twin that differs in one place, `«refused|accepted»`, and compiles.

use std::fmt::Write;

use stoa::__private::kernel::SUPPORTED_METHODS;
use stoa::__private::ops;

use super::rustc::check;

const PREAMBLE: &str = "
    #![allow(unused, unconditional_recursion)]
    use stoa::math::{self, simd};
    use stoa::prelude::*;
    #[derive(Component)] struct Body { x: f32, n: u32, at: Vec2, mass: f64, name: String }
    #[derive(Resource)] struct Rules { gain: f32, names: Vec<String>, weights: [f32; 2] }
    #[derive(Component)] struct Tag;
    fn plain(x: f32) -> f32 { x }
    #[kernel] fn marked(x: f32) -> f32 { x }
    impl Body { fn plain(&self) -> f32 { 0.0 } fn make() -> f32 { 0.0 } }
    #[kernel] impl Body { fn marked(&self) -> f32 { 0.0 } fn made() -> f32 { 0.0 } }
";

/// The body of a kernel, the source that the error points at, and a phrase in it.
const BODIES: &[(&str, &str, &str)] = &[
    ("b.x = «b.x.sin()|simd::sin(b.x)»;", "sin", "use `stoa::math::simd::sin`"),
    ("b.x = «f32::exp|simd::exp»(b.x);", "exp", "use `stoa::math::simd::exp`"),
    ("b.x = «math|simd»::atan2(b.x, 1.0);", "atan2", "use `stoa::math::simd::atan2`"),
    ("use «math|simd»::cos; b.x = cos(b.x);", "cos", "use `stoa::math::simd::cos`"),
    ("b.x = b.at.«to_angle|length»();", "to_angle", "use `stoa::math::simd::atan2`"),
    ("b.x = b.x.«cbrt|sqrt»();", "cbrt", "cannot match the bits of libm"),
    ("b.n = b.n.«ilog2|leading_zeros»();", "ilog2", "a kernel cannot call `ilog2` of `u32`"),
    ("b.x = «plain|marked»(b.x);", "plain", "put `#[kernel]` on it"),
    ("b.x = b.«plain|marked»();", "plain", "put `#[kernel]` on its `impl` block"),
    ("b.x = Body::«make|made»();", "make", "put `#[kernel]` on its `impl` block"),
    ("let k = «0.1|0.1_f32»; b.x = k as f32;", "0.1", "a kernel cannot use `f64`"),
    ("b.x = b.«mass|n» as f32;", "b", "a kernel cannot use `f64`"),
    ("b.n = (b.n as «u8|i32») as u32;", "u8", "a kernel cannot use `u8`"),
    ("b.n = b.«name.len() as u32|n»;", "len", "a kernel cannot call `len` of `String`"),
    ("let all = &r.«names|weights»;", "r", "a kernel cannot use `Vec<String>`"),
    ("let c = «'c'|1»;", "'c'", "text or characters"),
    ("let o = «Some|»(b.x);", "Some", "`Option` or `Result`"),
    ("«if let 1 = b.n|if matches!(b.n, 1)» { b.x = 0.0; }", "let 1 = b.n", "use `match`"),
    ("«while let 1 = b.n|while b.n == 1» { b.n = 0; }", "let 1 = b.n", "use `match`"),
    ("let «1 = b.n else { return }|_ = b.n»;", "else", "use `match`"),
    ("b.n = «const|» { 1 };", "const", "name the constant"),
    ("for w in &r.«weights[..1]|weights» {}", "r.weights[..1]", "slice an array"),
    ("let q = stoa::glam::«Quat::IDENTITY|Vec4::W»;", "stoa", "a kernel cannot use `Quat`"),
    ("b.at = Vec2::«from_angle|splat»(b.x);", "from_angle", "use `stoa::math::simd::cos` and `sin`"),
    ("b.x = b.x.«powf(1.5)|powi(2)»;", "powf", "use `stoa::math::simd::exp` and `ln`"),
    ("let f = «|| 1|1»;", "|| 1", "cannot use a closure"),
    ("«b.n = (0..4).sum();|for i in 0..4 { b.n += i; }»", "sum", "write a `for` loop"),
    ("for i in 0..«|9» { b.n += i; }", "0..", "a range with no end"),
    ("for i in (0..9_u32).«zip(0..3)|rev()» {}", "zip", "cannot"),
    ("«println!(\"{}\", b.n)|assert!(b.n > 0)»;", "println!(\"{}\", b.n)", "cannot use `println!`"),
    ("loop { «b.n += 1|break» }", "loop", "no way out"),
    ("«unsafe|» { b.n = 1; }", "unsafe", "cannot use `unsafe`"),
    ("«#[cfg(unix)]|if cfg!(unix)» { b.n = 1; }", "#[cfg(unix)]", "`if cfg!(..)`"),
    ("«fn inner() {}|const INNER: u32 = 1;»", "fn inner() {}", "move it out of the function"),
    ("match (b.n, 1) { «(0, n) | (n, 0)|(0, n)» => {} _ => {} }", "(0, n) | (n, 0)", "an arm for each"),
];

/// Likewise, for whole items.
const ITEMS: &[(&str, &str, &str)] = &[
    (
        "#[kernel] fn k(b: &Body, «c: stoa::BlockCommands|_: With<Tag>») {}",
        "stoa::BlockCommands",
        "cannot take commands",
    ),
    ("#[kernel] fn k(«q: Query<&Body>|b: &Body») {}", "Query<&Body>", "a function of one row"),
    ("#[kernel] fn k(b: «Option<&Body>|&Body») {}", "Option<&Body>", "one kernel `With` it"),
    ("#[kernel] fn k(x: «f64|f32») {}", "f64", "a kernel cannot use `f64`"),
    ("«|#[kernel]» struct P(f32); #[kernel] fn k(p: P) {}", "P", "put `#[kernel]` on a struct"),
    ("«|#[kernel]» struct P { x: f32 } #[kernel] fn k() { P { x: 1.0 }; }", "P", "put `#[kernel]` on a struct"),
    ("#[kernel] fn k(x: f32) -> f32 { «k|marked»(x) }", "k", "cannot call itself"),
    (
        "trait Mix: Sized { fn lerp(self, _: f32, _: f32) -> Self { self } } impl Mix for f32 {} \
         #[kernel] fn k(b: &mut Body) { b.x = b.x.«lerp|clamp»(0.0, 1.0); }",
        "lerp",
        "multiple applicable items",
    ),
    (
        "trait Mix { fn lerp(&self, _: f32, _: f32) -> f32 { 0.0 } } impl Mix for f32 {} \
         #[kernel] fn k(b: &mut Body) { b.x = b.x.«lerp|clamp»(0.0, 1.0); }",
        "lerp",
        "multiple applicable items",
    ),
    (
        "#[kernel] struct P(f32); impl P { fn «size|other»(&self) -> f32 { 1.0 } } trait Size { fn size(&self) -> f32; } \
         #[kernel] impl Size for P { fn size(&self) -> f32 { self.0 } }",
        "size",
        "rename the inherent one",
    ),
    (
        "#[kernel] struct P(f32); impl P { fn «into|other»(self) -> f32 { 1.0 } } \
         #[kernel] impl From<P> for f32 { fn from(p: P) -> f32 { p.0 } }",
        "from",
        "rename the inherent one",
    ),
    (
        "#[kernel] struct P(f32); impl P { fn «from|other»(p: P) -> P { P(-p.0) } } #[kernel] fn k(p: P) -> P { P::from(p) }",
        "from",
        "rename the inherent one",
    ),
    ("#[kernel] fn k«<T>|»() {}", "T", "cannot be generic"),
    ("#[kernel] «async|const» fn k() {}", "async", "cannot be `async`"),
    ("#[kernel] fn k(x: &f32) -> «&f32 { x|f32 { *x» }", "&f32", "cannot return a reference"),
    ("#[kernel] enum E { A«(f32)|», B }", "E", "whose variants have fields"),
    ("«impl Tag { #[kernel]|#[kernel] impl Tag {» fn k(&self) {} }", "&self", "on the `impl` block"),
    ("#[kernel«(fast)|»] fn k() {}", "fast", "has no options"),
];

/// Each case on a line of its own after the preamble, and what is expected of each.
fn program(is_refused: bool) -> (String, Vec<(&'static str, &'static str)>) {
    let kernel = |body| format!("#[kernel] fn k(b: &mut Body, r: Res<Rules>) {{ {body} }}");
    let bodies = BODIES.iter().map(|&(body, subject, phrase)| (kernel(body), subject, phrase));
    let items = ITEMS.iter().map(|&(item, subject, phrase)| (item.to_owned(), subject, phrase));
    let (mut program, mut expected) = (PREAMBLE.to_owned(), Vec::new());
    for (number, (case, subject, phrase)) in bodies.chain(items).enumerate() {
        let (before, rest) = case.split_once('«').unwrap();
        let (difference, after) = rest.split_once('»').unwrap();
        let (refused, accepted) = difference.rsplit_once('|').unwrap();
        let middle = if is_refused { refused } else { accepted };
        writeln!(program, "mod case{number} {{ use super::*; {before}{middle}{after} }}").unwrap();
        expected.push((subject, phrase));
    }
    (program, expected)
}

#[test]
fn each_refusal_is_one_error_that_points_at_its_cause() {
    let (program, expected) = program(true);
    let errors = check(&program);
    let mut faults = String::new();
    for (line, (subject, phrase)) in (PREAMBLE.lines().count() + 1..).zip(expected) {
        let found = Vec::from_iter(errors.iter().filter(|error| error.line == line));
        if !matches!(found[..], [error] if error.subject == subject && error.text.contains(phrase)) {
            writeln!(faults, "expected {phrase:?} at `{subject}` in {}", program.lines().nth(line - 1).unwrap())
                .unwrap();
            found.iter().for_each(|error| writeln!(faults, "at `{}`: {}", error.subject, error.text).unwrap());
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[track_caller]
fn assert_clean(program: &str) {
    let diagnostics = Vec::from_iter(check(program).into_iter().map(|diagnostic| diagnostic.text));
    assert!(diagnostics.is_empty(), "{}", diagnostics.concat());
}

#[test]
fn the_twins_compile() {
    assert_clean(&program(false).0);
}

#[test]
fn kernels_and_odd_types_compile_without_a_warning_in_a_strict_crate() {
    assert_clean(include_str!("programs/strict.rs"));
}

#[test]
fn the_compiler_knows_the_name_of_every_operation() {
    let methods = ops::all().iter().filter_map(|op| op.path.split_once("::"));
    let is_cast = |name: &str| ["as_f32", "as_i32", "as_u32", "as_u64"].contains(&name);
    let missing = methods.filter(|(owner, name)| {
        !matches!(*owner, "simd" | "math") && !is_cast(name) && !SUPPORTED_METHODS.contains(name)
    });
    assert_eq!(Vec::from_iter(missing), [], "add these to `src/kernel/language/methods.rs`");
}
