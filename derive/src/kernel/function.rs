//! The state of lowering one function, and the code that defines it.

use std::mem;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, Expr, FnArg, GenericParam, Ident, ImplItem, ItemImpl, Pat, PatType, ReceiverKind, Result,
    ReturnType, Safety, Signature, Type, parse_quote,
};

use super::control::Target;
use super::patterns::Refutable;
use super::{near, private, refusal};

/// Turns syntax into a tree, and the syntax itself, in place, into the shadow.
#[derive(Default)]
pub struct Lowering {
    /// The name by which the function would call itself, if it is not a method.
    pub own_name: Option<Ident>,
    witnesses: Vec<Ident>,
    /// The code of the innermost scope of the facts.
    pub facts: TokenStream,
    pub counts: Counts,
    /// The locals in scope, the innermost last.
    pub locals: Vec<Local>,
    /// What `break`, `continue` and `return` can reach, the innermost last.
    pub targets: Vec<Target>,
    /// The text of each expression that is evaluated once for all rows.
    pub uniforms: Vec<String>,
}

/// How many there are so far of each thing. The tree refers to most by position.
#[derive(Default)]
pub struct Counts {
    pub bindings: usize,
    pub callees: usize,
    pub constants: usize,
    pub jumps: usize,
    pub labels: usize,
    pub shapes: usize,
    pub uses: usize,
}

pub fn next(count: &mut usize) -> usize {
    mem::replace(count, *count + 1)
}

pub struct Local {
    pub name: Ident,
    pub shared: Option<SharedParam>,
}

/// A `Res` or a `Single`.
#[derive(Clone)]
pub struct SharedParam {
    pub position: usize,
    pub ty: Type,
    /// How many times it is dereferenced to reach the value.
    pub depth: usize,
}

/// The function `__define`, which returns the tree and the facts.
pub fn define(
    attributes: &[Attribute],
    signature: &Signature,
    body: &Block,
    owner: Option<&ItemImpl>,
) -> Result<TokenStream> {
    check(signature)?;
    let private = private();
    let mut lowering = Lowering { own_name: owner.is_none().then(|| signature.ident.clone()), ..Lowering::default() };
    let (mut inputs, mut params) = (Vec::new(), Vec::new());
    for (position, input) in signature.inputs.iter().enumerate() {
        let PatType { mut pat, ty, .. } = typed(input);
        params.push(lowering.param(position, &mut pat, &ty)?);
        inputs.push(quote!(#pat: #ty));
    }
    let mut body: Block = syn::parse2(rename_self(body.to_token_stream()))?;
    let tree = lowering.body(&mut body)?;

    let output = output(signature, owner);
    let (name, is_of_trait) = (signature.ident.unraw().to_string(), owner.is_some_and(|owner| owner.trait_.is_some()));
    let file = quote_spanned!(signature.ident.span()=> ::core::file!());
    let (line, column) = position(signature.ident.span());
    let (lifetimes, Lowering { witnesses, facts, counts: Counts { bindings, .. }, .. }) =
        (&signature.generics, lowering);
    let all = facts_name();
    let allowed = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let allowed = allowed.filter(|list| list.path.is_ident("allow") || list.path.is_ident("expect"));
    let allowed = allowed.map(|list| &list.tokens);
    Ok(quote! {
        // The function itself has had these warnings.
        #[allow(unused, deprecated, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        #(#[allow(#allowed)])*
        fn __define #lifetimes () -> #private::Function {
            use #private::strict::*;
            #(let #witnesses = #private::Witness::new();)*
            // Code that cannot be reached has its types checked, but not its moves and borrows, which witnesses upset.
            let _ = |#(#inputs),*| -> #output { loop {} #body };
            let mut #all = #private::Facts::default();
            #facts
            let __tree = const {
                use #private::tree::*;
                &Tree {
                    name: #name,
                    is_of_trait: #is_of_trait,
                    file: #file,
                    at: (#line, #column),
                    bindings: #bindings,
                    params: &[#(#params),*],
                    body: #tree,
                }
            };
            #private::Function { tree: __tree, facts: #all }
        }
    })
}

fn check(signature: &Signature) -> Result<()> {
    let is_generic = |param: &&GenericParam| !matches!(param, GenericParam::Lifetime(_));
    if let Some(param) = signature.generics.params.iter().find(is_generic) {
        return Err(refusal(param, "be generic"));
    }
    match (&signature.asyncness, &signature.safety, &signature.output) {
        (Some(word), ..) => Err(refusal(word, "be `async`")),
        (_, Safety::Unsafe(word), _) => Err(refusal(word, "be `unsafe`")),
        (.., ReturnType::Type(_, ty)) if matches!(**ty, Type::Reference(_) | Type::ImplTrait(_)) => {
            Err(refusal(ty, "return a reference or an `impl Trait`: return the value"))
        }
        _ => Ok(()),
    }
}

/// The parameter, with `self` as an ordinary one, since the shadow is a closure.
fn typed(input: &FnArg) -> PatType {
    match input {
        FnArg::Typed(typed) => typed.clone(),
        FnArg::Receiver(receiver) => {
            let (mutability, name) = (&receiver.mutability, rename_self(receiver.self_token.to_token_stream()));
            let owner = Ident::new("Self", receiver.self_token.span);
            match &receiver.kind {
                ReceiverKind::Reference(and, _, access) => parse_quote!(#name: #and #access #owner),
                ReceiverKind::Typed(_, ty) => parse_quote!(#mutability #name: #ty),
                _ => parse_quote!(#mutability #name: #owner),
            }
        }
    }
}

fn rename_self(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let renamed = std::iter::from_fn(|| {
        let token = tokens.next()?;
        let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(colon)) if colon.as_char() == ':');
        Some(match token {
            TokenTree::Ident(name) if name == "self" && !starts_path => Ident::new("__self", name.span()).into(),
            TokenTree::Group(group) if !group.stream().is_empty() => {
                let mut renamed = Group::new(group.delimiter(), rename_self(group.stream()));
                renamed.set_span(group.span());
                renamed.into()
            }
            other => other,
        })
    });
    renamed.collect()
}

/// The return type. `Self::Output` is spelled out, since the shadow is not in the impl that defines it.
fn output(signature: &Signature, owner: Option<&ItemImpl>) -> TokenStream {
    let ReturnType::Type(_, ty) = &signature.output else { return quote!(()) };
    let text = ty.to_token_stream().to_string().replace(' ', "");
    let associated = owner.iter().flat_map(|owner| &owner.items).find_map(|item| match item {
        ImplItem::Type(associated) if text == format!("Self::{}", associated.ident) => Some(&associated.ty),
        _ => None,
    });
    associated.unwrap_or(ty).to_token_stream()
}

/// The line and the column.
pub fn position(span: Span) -> (usize, usize) {
    (span.unwrap().line(), span.unwrap().column())
}

/// The variable that collects the facts.
pub fn facts_name() -> Ident {
    Ident::new("__facts", Span::mixed_site())
}

impl Lowering {
    fn param(&mut self, position: usize, pattern: &mut Pat, ty: &Type) -> Result<TokenStream> {
        let name = match ty {
            Type::ImplTrait(_) => return Err(refusal(ty, "be generic")),
            Type::Path(path) => path.path.segments.last().map(|segment| segment.ident.to_string()),
            _ => None,
        };
        let depth = match name.as_deref() {
            Some("Res") => Some(1),
            Some("Single") => Some(2),
            Some("BlockCommands" | "BlockEvents" | "Commands" | "EventWriter") => {
                return Err(refusal(ty, "take commands or send events: set a field, and let another system act on it"));
            }
            Some("Query" | "ResMut") => {
                return Err(refusal(
                    ty,
                    "take this: it is a function of one row, which may also read `Res` and `Single`",
                ));
            }
            Some("Option") => {
                return Err(refusal(ty, "take an `Option`: write one kernel `With` it and one `Without`"));
            }
            _ => None,
        };
        let shape = self.shape_of_type(ty);
        let tree = self.pattern(pattern, Refutable::No)?;
        if let (Some(depth), Pat::Ident(_), Some(local)) = (depth, &pattern, self.locals.last_mut()) {
            local.shared = Some(SharedParam { position, ty: ty.clone(), depth });
        }
        Ok(quote!((#tree, #shape)))
    }

    /// Runs `lower` in a scope of its own.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (outer, locals) = (mem::take(&mut self.facts), self.locals.len());
        let tree = lower(self)?;
        let inner = mem::replace(&mut self.facts, outer);
        self.facts.extend(quote!({ #inner }));
        self.locals.truncate(locals);
        Ok(tree)
    }

    pub fn local(&self, name: &Ident) -> Option<&Local> {
        self.locals.iter().rfind(|local| local.name.unraw() == name.unraw())
    }

    pub fn new_witness(&mut self, at: &impl Spanned) -> Ident {
        let witness = format_ident!("__witness{}", self.witnesses.len(), span = near(at));
        self.witnesses.push(witness.clone());
        witness
    }

    /// Passes the value of `expr` through a new witness.
    pub fn witness(&mut self, expr: &mut Expr) -> Ident {
        let witness = self.new_witness(expr);
        *expr = Expr::Verbatim(quote_spanned!(witness.span()=> #witness.see(#expr)));
        witness
    }

    /// Records the shape of what `witness` has seen, and returns its position.
    pub fn shape(&mut self, witness: &impl ToTokens, span: Span) -> usize {
        self.record_shape(quote_spanned!(span=> (&&&&#witness).__shape()))
    }

    pub fn shape_of_type(&mut self, ty: &impl ToTokens) -> usize {
        let private = private();
        self.shape(&quote!(#private::Witness::<#ty>::new()), near(ty))
    }

    pub fn shape_of_value(&mut self, expr: &mut Expr) -> usize {
        let witness = self.witness(expr);
        self.shape(&witness, witness.span())
    }

    pub fn record_shape(&mut self, shape: TokenStream) -> usize {
        let facts = facts_name();
        self.facts.extend(quote!(#facts.shape(#shape);));
        next(&mut self.counts.shapes)
    }

    /// Has the compiler evaluate `value`, which names no local, and returns its position.
    pub fn constant(&mut self, value: &impl ToTokens) -> usize {
        let (private, facts) = (private(), facts_name());
        self.facts.extend(quote_spanned! {near(value)=>
            let __constant = &(#value);
            #facts.constant(__constant, (&&&&#private::Witness::of(__constant)).__shape());
        });
        next(&mut self.counts.constants)
    }
}
