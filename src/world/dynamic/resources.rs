//! Reading and writing resources by reflection.

use super::by_name;
use crate::storage::cold_sort_by_key;
use crate::world::resource::ResourceId;
use crate::world::{ReflectError, Reflected, Value, World};

impl World {
    /// Every resource, the library's own too, sorted by [name](Reflected::type_name).
    pub fn inspect_resources(&self) -> impl Iterator<Item = Reflected<'_>> {
        let mut resources = Vec::from_iter(self.reflected_resources().map(|(_, resource)| resource));
        cold_sort_by_key(&mut resources, |resource| resource.type_name());
        resources.into_iter()
    }

    /// The resource whose type has this name, for reading field by field. Module paths may be left out.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Resource, stoa::Reflect)]
    /// struct Weather { wind: Vec2 }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Weather { wind: Vec2::ZERO });
    /// world.set_resource_field("Weather", "wind.x", 4)?;
    /// assert_eq!(world.reflect_resource("Weather")?.get("wind")?.downcast_ref(), Some(&Vec2::new(4.0, 0.0)));
    /// # Ok::<(), stoa::ReflectError>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or several.
    pub fn reflect_resource(&self, name: &str) -> Result<Reflected<'_>, ReflectError> {
        self.resource_named(name).map(|(_, resource)| resource)
    }

    /// Does to a [resource](Self::reflect_resource) what [`set_field`](Self::set_field) does to a component.
    ///
    /// # Errors
    /// Those of these two.
    pub fn set_resource_field(&mut self, name: &str, path: &str, value: impl Into<Value>) -> Result<(), ReflectError> {
        let (value, (id, resource)) = (value.into(), self.resource_named(name)?);
        let plan = resource.plan_write(path, &value)?;
        plan.apply(self.resource_mut_by_id(id).expect("it has just been read"));
        Ok(())
    }

    fn resource_named(&self, name: &str) -> Result<(ResourceId, Reflected<'_>), ReflectError> {
        by_name(name, self.reflected_resources().map(|found| (found.1.type_name(), found)))
    }

    fn reflected_resources(&self) -> impl Iterator<Item = (ResourceId, Reflected<'_>)> {
        self.resources.slots().filter_map(|(id, slot)| {
            // SAFETY: systems write resources only while the scheduler has the world to itself.
            let stored = unsafe { &*slot.content.get() }.as_ref()?;
            Some((id, Reflected::new(slot.shape, &*stored.value).simulated_if(!slot.methods.transient)))
        })
    }
}
