//! Finds the value that resvg takes for each property of an element.

use std::collections::BTreeMap;

use resvg::usvg::roxmltree::Node;
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, Element, PseudoClass, StyleSheet};

/// An element's attributes, overridden by the rules that match it and then by its `style`.
pub fn properties<'a>(node: Node<'a, '_>, sheet: &StyleSheet<'a>) -> BTreeMap<&'a str, &'a str> {
    let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
    let attributes = attributes.map(|it| Declaration { name: it.name(), value: it.value(), important: false });
    let rules = sheet.rules.iter().filter(|rule| rule.selector.matches(&Selectable(node)));
    let inline = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());

    let mut winners = BTreeMap::<&str, Declaration<'_>>::new();
    for declaration in attributes.chain(rules.flat_map(|rule| rule.declarations.iter().copied())).chain(inline) {
        if winners.get(declaration.name).is_none_or(|earlier| !earlier.important) {
            winners.insert(declaration.name, declaration);
        }
    }
    winners.into_iter().map(|(name, declaration)| (name, declaration.value.trim())).collect()
}

struct Selectable<'a, 'input>(Node<'a, 'input>);

impl Element for Selectable<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
