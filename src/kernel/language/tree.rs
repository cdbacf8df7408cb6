//! The body of a function, as `#[kernel]` records it. The numbers in it are positions in the function's `Facts`.

#![expect(missing_docs, reason = "only the macro names these")]

type Child = &'static Expr;
type Children = &'static [Expr];
type Name = &'static str;

/// A position among the shapes of the facts.
pub type ShapeId = usize;

/// A loop or a block that a jump can leave. It is unique in its function.
pub type Label = usize;

pub struct Tree {
    pub name: Name,
    pub is_of_trait: bool,
    pub file: Name,
    /// The line and the column.
    pub at: (usize, usize),
    /// How many locals its patterns bind.
    pub bindings: usize,
    pub params: &'static [(Pattern, ShapeId)],
    pub body: Expr,
}

pub enum Expr {
    /// The line and the column of an expression.
    At(usize, usize, Child),

    Bool(bool),
    /// The bits of an `f32`.
    Float(u32),
    /// It has no shape in a pattern.
    Integer(i128, Option<ShapeId>),
    Constant(usize),
    Uniform(usize),
    Local(usize),

    Tuple(Children),
    Array(Children),
    /// An item, and the constant that is the length.
    Repeat(Child, usize),
    /// The fields in the order that they are written, and the value after `..`.
    Struct(ShapeId, &'static [(Name, Expr)], Option<Child>),
    /// A tuple struct.
    Construct(ShapeId, Children),

    Field(Child, Name),
    Index(Child, Child),
    Borrow {
        is_mutable: bool,
        target: Child,
    },
    Deref(Child),

    /// By the name of its method in `std::ops` or `std::cmp`.
    Operator(Name, Children),
    Cast(Child, ShapeId),
    /// `from` or `into`.
    Convert(ShapeId, Children),
    Contains(Range, Child),
    Assign(Child, Child),
    /// The `_` on the left of an assignment.
    Discard,
    /// A compound assignment, by the name of its plain operator.
    Update(Name, Child, Child),

    Call(usize, Children),
    Associated(ShapeId, Name, Children),
    Method(Child, Name, Children),
    /// `Random::stream`.
    Stream(Child, Name),

    Let(Pattern, Child),
    /// The statements, and then the value.
    Block(Children, Child),
    /// A block with a label, or the body of a function that has a `return`.
    Breakable(Label, Child),
    If(Child, Child, Child),
    Match(Child, &'static [Arm]),
    Loop(Label, Child),
    For(&'static For),
    Break(Label, Child),
    Continue(Label),
    Panic(Name),
}

pub struct Range {
    pub start: Option<Child>,
    pub end: Option<Child>,
    pub is_inclusive: bool,
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

pub enum Pattern {
    Any,
    /// The `..` among `Parts`.
    Rest,
    Bind {
        id: usize,
        is_ref: bool,
        is_mut: bool,
        inner: &'static Pattern,
    },
    Equal(Child),
    Range(Range),
    Either(&'static [Pattern]),
    /// A tuple, a tuple struct or an array.
    Parts(&'static [Pattern]),
    Fields(&'static [(Name, Pattern)]),
    Deref(&'static Pattern),
    /// A pattern whose type is written, and is a reference.
    Coerced(ShapeId, &'static Pattern),
}

pub struct For {
    pub label: Label,
    pub source: Source,
    pub adapters: &'static [Adapter],
    /// The parameter and the body of each closure given to `filter`. They follow the adapters.
    pub filters: &'static [(Pattern, Expr)],
    pub pattern: Pattern,
    pub body: Expr,
}

pub enum Source {
    Range(Range),
    /// An array, or a reference to one.
    Items(Expr),
    /// `iter` or `iter_mut`.
    Borrowed {
        is_mutable: bool,
        array: Expr,
    },
    /// `Neighbors::within_radius`.
    Search(Expr, Children),
}

pub enum Adapter {
    Copied,
    Enumerate,
    Rev,
    Skip(Expr),
    StepBy(Expr),
    Take(Expr),
}
