//! Makes a system of a function of one row.

use std::marker::PhantomData;

use super::function::{EraseFunction, System, shared};
#[cfg(feature = "kernels")]
use super::offload::OffloadSlot;
use super::output::SystemOutcome;
use super::row::{FirstRowParam, RowData, RowParam};
use super::row_sink::RowSink;
use crate::query::Query;
use crate::schedule::param::BeforeRows;

pub struct RowMarker<Params>(PhantomData<Params>);

macro_rules! row_system {
    () => {};
    (A 0 $(, $param:ident $i:tt)*) => { row_system!(@all A 0 $(, $param $i)*); };
    (@all $($param:ident $i:tt),*) => {
        // The first bound on the function lets the parameter types be inferred. The second makes it accept any
        // lifetime, so that it cannot keep what it is lent.
        impl<Function: Send + Sync + 'static, $($param: RowParam),*> EraseFunction<(), RowMarker<fn($($param),*)>> for Function
        where
            A: FirstRowParam,
            Function: Fn($($param),*) + for<'a, 'r> Fn($($param::Item<'a, 'r>),*),
        {
            fn erase(self, interpret: impl Fn(()) -> SystemOutcome + Send + 'static) -> System {
                /// Picks the second of the two bounds.
                #[inline(always)]
                fn call<$($param),*>(function: &impl Fn($($param),*), params: ($($param,)*)) {
                    function($(params.$i),*);
                }
                type Rows<$($param),*> = Query<'static, ($(<<$param as RowParam>::Row as RowData>::Data,)*), ($(<$param as RowParam>::Filter,)*)>;

                // A fused loop visits the tables in the order of its group, and only when that pays. What rows put in
                // a sink must come in one order, so the scheduler sees an ordinary system.
                let has_sink = const { $(<$param::Sink as RowSink>::IS_USED)||* };
                #[cfg(feature = "kernels")]
                let (slot, offload_slot) =
                    OffloadSlot::pair::<Self>(&[$(OffloadSlot::row_filter::<$param::Filter>()),*], !has_sink);
                let function = if const { $(<$param::Sink as RowSink>::IS_USED)||* } {
                    shared::<(Rows<$($param),*>, ($($param::Shared,)*), ($($param::Sink,)*))>(
                        #[allow(unused_mut, reason = "without kernels")]
                        move |(mut rows, mut shared, mut sinks), _| {
                            #[cfg(feature = "kernels")]
                            if let Some(offload) = slot.offload.get()
                                && offload.offer(&mut rows, &mut [$(
                                    <$param::Sink as RowSink>::argument(&mut sinks.$i)
                                        .unwrap_or($param::argument(&mut shared.$i, &BeforeRows(())))
                                ),*])
                            {
                                return interpret(());
                            }
                            let (function, captured) = (&self, ($($param::capture(shared.$i, &BeforeRows(())),)*));
                            rows.par_for_each_with(($(<$param::Sink as RowSink>::lend(&mut sinks.$i),)*), move |parts, row| {
                                // SAFETY: this closure is the body of a loop, which has just lent the row.
                                let mut fetched = unsafe { ($(<$param::Row as RowData>::from_row(row.$i),)*) };
                                call(function, ($($param::item(&mut fetched.$i, &captured.$i, Some(&mut parts.$i)),)*));
                            });
                            interpret(())
                        },
                    )
                } else {
                    shared::<(Rows<$($param),*>, ($($param::Shared,)*))>(
                        #[allow(unused_mut, reason = "without kernels")]
                        move |(mut rows, mut shared), fuse| {
                            #[cfg(feature = "kernels")]
                            if let Some(offload) = slot.offload.get()
                                && offload.offer(&mut rows, &mut [$($param::argument(&mut shared.$i, &BeforeRows(()))),*])
                            {
                                return interpret(());
                            }
                            let (function, captured) = (&self, ($($param::capture(shared.$i, &BeforeRows(())),)*));
                            rows.for_each_or_fuse(fuse, move |row| {
                                // SAFETY: this closure is the body of a loop, which has just lent the row.
                                let mut fetched = unsafe { ($(<$param::Row as RowData>::from_row(row.$i),)*) };
                                call(function, ($($param::item(&mut fetched.$i, &captured.$i, None),)*));
                            });
                            interpret(())
                        },
                    )
                };
                System {
                    is_row_system: !has_sink,
                    #[cfg(feature = "kernels")]
                    offload_slot: Some(offload_slot),
                    ..System::new::<Self>(function)
                }
            }
        }
    };
}
for_each_tuple!(row_system);
