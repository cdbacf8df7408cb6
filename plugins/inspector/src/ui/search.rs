//! What the user types to find entities: words that must all match.

use std::cmp::Ordering;

use stoa::prelude::*;
use stoa::{ComponentType, short_name};

use crate::values::number;

#[derive(Default)]
pub struct Search {
    terms: Vec<Term>,
    /// Why a word can match nothing.
    pub problem: Option<String>,
}

enum Term {
    /// With or without its generation.
    Id(String),
    /// In lower case, with the components whose names have it.
    Word(String, Vec<ComponentType>),
    Test {
        types: Vec<ComponentType>,
        path: String,
        wanted: Ordering,
        limit: f64,
    },
}

impl Search {
    pub fn new(text: &str, world: &World) -> Self {
        match text.split_whitespace().map(|word| Term::new(word, world)).collect() {
            Ok(terms) => Self { terms, problem: None },
            Err(problem) => Self { terms: Vec::new(), problem: Some(problem) },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty() && self.problem.is_none()
    }

    pub fn matches(&self, world: &World, entity: Entity) -> bool {
        self.problem.is_none() && self.terms.iter().all(|term| term.matches(world, entity))
    }
}

impl Term {
    fn new(word: &str, world: &World) -> Result<Self, String> {
        let types_named = |test: &dyn Fn(&str) -> bool| {
            Vec::from_iter(world.component_types().filter(|ty| test(&short_name(ty.name()).to_lowercase())))
        };
        let comparison = word.rfind(['<', '>', '=']).filter(|&at| word[..at].contains('.'));
        if let Some((at, (name, path))) = comparison.and_then(|at| Some((at, word[..at].split_once('.')?))) {
            let (sign, limit) = word[at..].split_at(1);
            let wanted = [Ordering::Less, Ordering::Equal, Ordering::Greater]["<=>".find(sign).unwrap_or(1)];
            let limit = limit.parse().map_err(|_| format!("`{limit}` is no number: write a test as Health.0<5"))?;
            if path.ends_with(['<', '>', '=', '!']) {
                return Err("A test has one of <, > and =".to_owned());
            }
            let types = types_named(&|known| known == name.to_lowercase());
            if types.is_empty() {
                return Err(format!("No component is named `{name}`"));
            }
            return Ok(Self::Test { types, path: path.to_owned(), wanted, limit });
        }
        let slot = word.strip_prefix('c').unwrap_or(word).split('v').next().unwrap_or_default();
        if slot.parse::<u32>().is_ok() {
            return Ok(Self::Id(word.to_owned()));
        }
        let word = word.to_lowercase();
        let types = types_named(&|known| known.contains(&word));
        Ok(Self::Word(word, types))
    }

    fn matches(&self, world: &World, entity: Entity) -> bool {
        let name_has =
            |word: &str| world.get::<Name>(entity).is_some_and(|it| it.as_str().to_lowercase().contains(word));
        match self {
            Self::Id(id) => {
                let own = entity.to_string();
                own.strip_prefix(id.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('v'))
                    || name_has(id)
            }
            Self::Word(word, types) => types.iter().any(|&ty| world.reflect(entity, ty).is_ok()) || name_has(word),
            Self::Test { types, path, wanted, limit } => types.iter().any(|&ty| {
                let part = world.reflect(entity, ty).ok().and_then(|whole| whole.get(path).ok());
                part.map(|part| part.to_value()).is_some_and(|value| {
                    // So that 0.1 finds an `f32` that shows as 0.1.
                    let limit = if matches!(value, stoa::Value::F32(_)) { f64::from(*limit as f32) } else { *limit };
                    number(&value).is_some_and(|number| match number.partial_cmp(&limit) {
                        None => *wanted == Ordering::Equal && number.is_nan() && limit.is_nan(),
                        found => found == Some(*wanted),
                    })
                })
            }),
        }
    }
}
