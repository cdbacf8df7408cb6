//! Lowering of literals, names, operators and the expressions that build values.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    BinOp, Expr, ExprBinary, ExprLit, ExprParen, ExprPath, ExprRange, ExprStruct, Ident, Lit, Member, RangeLimits,
    Result, Type, UnOp, parse_quote_spanned,
};

use super::function::{Lowering, SharedParam, facts_name, next, position};
use super::shape::member_name;
use super::{near, optional, private, refusal};

/// The methods of `Time`, `Duration` and `Random` that are called once for all rows, on the CPU. None can panic.
const UNIFORM_METHODS: &str = "as_millis as_secs as_secs_f32 as_secs_f64 delta delta_secs dropped elapsed fixed is_paused overstep real scale \
    scaled steps stream subsec_millis subsec_nanos";

pub const NO_OPTION: &str = "use `Option` or `Result`: use a `bool` beside the value";

impl Lowering {
    /// Lowers an expression whose value is moved or copied.
    pub fn value(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let tree = self.expr(expr)?;
        if is_named_field(expr) {
            self.shape_of_value(expr);
        }
        Ok(tree)
    }

    pub fn values<'a>(&mut self, exprs: impl IntoIterator<Item = &'a mut Expr>) -> Result<TokenStream> {
        let trees = exprs.into_iter().map(|expr| self.value(expr)).collect::<Result<Vec<_>>>()?;
        Ok(quote!(&[#(#trees),*]))
    }

    /// Lowers an expression, which in the shadow stays a place if it is one.
    pub fn expr(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        parenthesize_groups(expr);
        let (line, column) = position(match expr {
            Expr::MethodCall(call) => call.method.span(),
            Expr::Binary(binary) => binary.op.span(),
            _ => expr.span(),
        });
        let tree = match self.shared_root(expr) {
            Some((name, param)) => self.uniform(expr, &name, &param),
            None if self.is_evaluated_by_rustc(expr) => {
                let constant = self.constant(expr);
                quote!(Expr::Constant(#constant))
            }
            None => self.computed(expr)?,
        };
        Ok(quote!(Expr::At(#line, #column, &#tree)))
    }

    fn computed(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        if let Some(literal) = number(expr)? {
            return Ok(self.typed_number(expr, literal));
        }
        Ok(match expr {
            Expr::Lit(ExprLit { lit: Lit::Bool(value), .. }) => quote!(Expr::Bool(#value)),
            Expr::Lit(_) => return Err(refusal(expr, "use text or characters")),
            Expr::Path(path) => self.local_use(path)?,
            Expr::Paren(inner) => self.expr(&mut inner.expr)?,
            Expr::Tuple(tuple) => {
                let parts = self.values(&mut tuple.elems)?;
                quote!(Expr::Tuple(#parts))
            }
            Expr::Array(array) => {
                let items = self.values(&mut array.elems)?;
                quote!(Expr::Array(#items))
            }
            Expr::Repeat(repeat) => {
                let (item, len) = (self.value(&mut repeat.expr)?, &repeat.len);
                let len = self
                    .constant(&quote_spanned!(near(len)=> ::core::convert::identity::<::core::primitive::usize>(#len)));
                quote!(Expr::Repeat(&#item, #len))
            }
            Expr::Struct(literal) => {
                let (fields, base) = self.struct_literal(literal)?;
                let shape = self.shape_of_value(expr);
                quote!(Expr::Struct(#shape, #fields, #base))
            }
            Expr::Field(field) => {
                let (base, name) = (self.expr(&mut field.base)?, member_name(&field.member));
                quote!(Expr::Field(&#base, #name))
            }
            Expr::Index(index) if matches!(*index.index, Expr::Range(_)) => {
                return Err(refusal(expr, "slice an array: loop over it with `iter().take(n)`, or over its indices"));
            }
            Expr::Index(index) => {
                let (base, index) = (self.expr(&mut index.expr)?, self.value(&mut index.index)?);
                quote!(Expr::Index(&#base, &#index))
            }
            Expr::Reference(reference) => {
                let (is_mutable, target) = (reference.mutability.is_some(), self.expr(&mut reference.expr)?);
                quote!(Expr::Borrow { is_mutable: #is_mutable, target: &#target })
            }
            Expr::Unary(unary) => {
                let operand = self.value(&mut unary.expr)?;
                match unary.op {
                    UnOp::Deref(_) => quote!(Expr::Deref(&#operand)),
                    UnOp::Not(_) => quote!(Expr::Operator("not", &[#operand])),
                    _ => quote!(Expr::Operator("neg", &[#operand])),
                }
            }
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Cast(cast) => {
                // A shared value crosses at its full width, so that only a row that takes this path finds it too great.
                if is_usize(&cast.ty) && self.shared_root(&cast.expr).is_some() {
                    let shared = &cast.expr;
                    *cast.expr = parse_quote_spanned!(near(shared)=> #shared as ::core::primitive::u64);
                }
                let (operand, span) = (self.value(&mut cast.expr)?, near(&cast.ty));
                let witness = self.witness(expr);
                let shape = self.record_shape(quote_spanned!(span=> #witness.number()));
                quote!(Expr::Cast(&#operand, #shape))
            }
            Expr::Assign(assign) => {
                let (value, target) = (self.value(&mut assign.right)?, self.assignee(&mut assign.left)?);
                quote!(Expr::Assign(&#target, &#value))
            }
            Expr::Call(_) => self.call(expr)?,
            Expr::MethodCall(_) => self.method_call(expr)?,
            Expr::Macro(call) => {
                let (tree, shadow) = self.macro_call(&call.mac)?;
                *expr = shadow;
                tree
            }
            _ => self.control(expr)?,
        })
    }

    fn typed_number(&mut self, expr: &mut Expr, number: Number) -> TokenStream {
        let witness = self.witness(expr);
        let shape = self.record_shape(quote_spanned!(witness.span()=> #witness.number()));
        number.tree(Some(shape))
    }

    fn local_use(&mut self, path: &ExprPath) -> Result<TokenStream> {
        let name = path.path.get_ident().filter(|name| self.local(name).is_some());
        let (name, facts) = (name.ok_or_else(|| refusal(path, NO_OPTION))?, facts_name());
        // Only the compiler can tell two locals of one name apart, if a macro has written one of them.
        self.facts.extend(quote!(#facts.local(#name);));
        let position = next(&mut self.counts.uses);
        Ok(quote!(Expr::Local(#position)))
    }

    fn struct_literal(&mut self, literal: &mut ExprStruct) -> Result<(TokenStream, TokenStream)> {
        let mut fields = Vec::new();
        for field in &mut literal.fields {
            field.colon_token.get_or_insert_default();
            let (name, value) = (member_name(&field.member), self.value(&mut field.expr)?);
            fields.push(quote!((#name, #value)));
        }
        let base = literal.rest.as_mut().map(|base| self.expr(base)).transpose()?;
        Ok((quote!(&[#(#fields),*]), optional(base.map(|base| quote!(&#base)))))
    }

    fn binary(&mut self, ExprBinary { left, op, right, .. }: &mut ExprBinary) -> Result<TokenStream> {
        let symbol = op.to_token_stream().to_string();
        if let Some(name) = comparison(&symbol) {
            let (left, right) = (self.value(left)?, self.value(right)?);
            return Ok(quote!(Expr::Operator(#name, &[#left, #right])));
        }
        if let Some(name) = symbol.strip_suffix('=').and_then(arithmetic) {
            let (target, value) = (self.expr(left)?, self.value(right)?);
            return Ok(quote!(Expr::Update(#name, &#target, &#value)));
        }
        let (left, right) = (self.value(left)?, self.value(right)?);
        match (&op, arithmetic(&symbol)) {
            (BinOp::And(_), _) => Ok(quote!(Expr::If(&#left, &#right, &Expr::Bool(false)))),
            (BinOp::Or(_), _) => Ok(quote!(Expr::If(&#left, &Expr::Bool(true), &#right))),
            (_, Some(name)) => Ok(quote!(Expr::Operator(#name, &[#left, #right]))),
            (_, None) => Err(refusal(op, "use this operator")),
        }
    }

    fn assignee(&mut self, target: &mut Expr) -> Result<TokenStream> {
        let parts = match target {
            Expr::Infer(_) => return Ok(quote!(Expr::Discard)),
            Expr::Tuple(tuple) => &mut tuple.elems,
            Expr::Array(array) => &mut array.elems,
            Expr::Struct(_) | Expr::Call(_) | Expr::Range(_) => {
                return Err(refusal(target, "assign to this pattern: take the value apart with `let`"));
            }
            _ => return self.expr(target),
        };
        let parts = parts.iter_mut().map(|part| self.assignee(part)).collect::<Result<Vec<_>>>()?;
        Ok(quote!(Expr::Tuple(&[#(#parts),*])))
    }

    pub fn range(&mut self, range: &mut ExprRange) -> Result<TokenStream> {
        let start = range.start.as_mut().map(|start| self.value(start)).transpose()?;
        let end = range.end.as_mut().map(|end| self.value(end)).transpose()?;
        Ok(range_tree(start, end, &range.limits))
    }

    /// Whether `expr` is a constant whose type does not depend on where it stands.
    fn is_evaluated_by_rustc(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Path(ExprPath { path, .. }) => {
                path.get_ident().is_none_or(|name| self.local(name).is_none() && name != "None")
            }
            Expr::Field(field) => self.is_evaluated_by_rustc(&field.base),
            Expr::Cast(cast) => !matches!(*cast.ty, Type::Infer(_)) && self.is_constant(&cast.expr),
            _ => false,
        }
    }

    fn is_constant(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lit(_) => true,
            Expr::Paren(inner) => self.is_constant(&inner.expr),
            Expr::Unary(unary) => self.is_constant(&unary.expr),
            Expr::Binary(binary) => self.is_constant(&binary.left) && self.is_constant(&binary.right),
            _ => self.is_evaluated_by_rustc(expr),
        }
    }

    /// The `Res` or `Single` from which alone `expr` follows, by fields, casts and the methods that are uniform.
    pub fn shared_root(&self, expr: &Expr) -> Option<(Ident, SharedParam)> {
        match expr {
            Expr::Path(path) => {
                let name = path.path.get_ident()?;
                Some((name.clone(), self.local(name)?.shared.clone()?))
            }
            Expr::Field(field) => self.shared_root(&field.base),
            Expr::Cast(cast) if !matches!(*cast.ty, Type::Infer(_)) && !is_usize(&cast.ty) => {
                self.shared_root(&cast.expr)
            }
            Expr::MethodCall(call)
                if UNIFORM_METHODS.split(' ').any(|name| call.method == name)
                    && call.args.iter().all(|argument| self.is_constant(argument)) =>
            {
                self.shared_root(&call.receiver)
            }
            _ => None,
        }
    }

    fn uniform(&mut self, expr: &Expr, name: &Ident, SharedParam { position, ty, depth }: &SharedParam) -> TokenStream {
        let (read, depth) = if let Expr::Path(_) = expr { (quote!(*#name), *depth) } else { (quote!(#expr), 0) };
        let text = read.to_string();
        let index = self.uniforms.iter().position(|other| *other == text).unwrap_or_else(|| {
            let (private, facts, witness) = (private(), facts_name(), self.new_witness(expr));
            self.facts.extend(quote_spanned! {witness.span()=>
                #facts.uniform(
                    #position,
                    #private::Witness::<#ty>::new().reader(move |#name, __visit| __visit(#witness.erase(&(#read)))),
                    (&&&&#witness).__shape(),
                );
            });
            self.uniforms.push(text);
            self.uniforms.len() - 1
        });
        (0..depth).fold(
            quote!(Expr::Uniform(#index)),
            |target, _| quote!(Expr::Borrow { is_mutable: false, target: &#target }),
        )
    }
}

/// Puts what a `macro_rules` has substituted in parentheses, as far down as a constant can reach. The compiler may
/// ignore invisible delimiters in the output of a macro.
fn parenthesize_groups(expr: &mut Expr) {
    if let Expr::Group(group) = expr {
        let paren_token = syn::token::Paren(group.group_token.span);
        *expr = Expr::Paren(ExprParen { attrs: Vec::new(), paren_token, expr: group.expr.clone() });
    }
    match expr {
        Expr::Paren(inner) => parenthesize_groups(&mut inner.expr),
        Expr::Unary(unary) => parenthesize_groups(&mut unary.expr),
        Expr::Cast(cast) => parenthesize_groups(&mut cast.expr),
        Expr::Binary(binary) => [&mut *binary.left, &mut binary.right].into_iter().for_each(parenthesize_groups),
        _ => {}
    }
}

/// The type of a numbered field may be that of a literal, which a bound on it would sway.
fn is_named_field(expr: &Expr) -> bool {
    matches!(expr, Expr::Field(field) if matches!(field.member, Member::Named(_)))
}

fn is_usize(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.is_ident("usize"))
}

fn comparison(symbol: &str) -> Option<&'static str> {
    let names = [("==", "eq"), ("!=", "ne"), ("<", "lt"), ("<=", "le"), (">", "gt"), (">=", "ge")];
    names.into_iter().find_map(|(other, name)| (other == symbol).then_some(name))
}

fn arithmetic(symbol: &str) -> Option<&'static str> {
    let symbols = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
    let names = ["add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor", "shl", "shr"];
    symbols.into_iter().zip(names).find_map(|(other, name)| (other == symbol).then_some(name))
}

pub fn range_tree(start: Option<TokenStream>, end: Option<TokenStream>, limits: &RangeLimits) -> TokenStream {
    let [start, end] = [start, end].map(|bound| optional(bound.map(|bound| quote!(&#bound))));
    let is_inclusive = matches!(limits, RangeLimits::Closed(_));
    quote!(Range { start: #start, end: #end, is_inclusive: #is_inclusive })
}

/// A literal, with its sign.
pub enum Number {
    Float(f32),
    Integer(i128),
}

impl Number {
    /// An integer with no shape has the type of what it is matched against.
    pub fn tree(&self, shape: Option<usize>) -> TokenStream {
        match *self {
            Self::Float(value) => {
                let bits = value.to_bits();
                quote!(Expr::Float(#bits))
            }
            Self::Integer(value) => {
                let (value, shape) = (Literal::i128_unsuffixed(value), optional(shape));
                quote!(Expr::Integer(#value, #shape))
            }
        }
    }
}

pub fn number(expr: &Expr) -> Result<Option<Number>> {
    Ok(match expr {
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) => Some(Number::Float(float.base10_parse()?)),
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) if int.suffix().starts_with('f') => {
            Some(Number::Float(int.base10_parse()?))
        }
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => Some(Number::Integer(int.base10_parse()?)),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => number(&unary.expr)?.map(|number| match number {
            Number::Float(value) => Number::Float(-value),
            Number::Integer(value) => Number::Integer(-value),
        }),
        _ => None,
    })
}
