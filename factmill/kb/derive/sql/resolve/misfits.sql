-- Facts that cannot hold whatever else does.

create or replace macro allows(types, type) as coalesce(len(types) = 0 or list_contains(types, type), true);

create or replace table losses as
with types as materialized (
    -- A team and the comic named after it share a page, so a tenth of the mentions make a type.
    select entity, type from entity_types qualify 10 * uses >= sum(uses) over (partition by entity)
),
suspects as materialized (
    select fact, subject, object, subject_types, object_types
    from standing
    join relation_rules using (relation)
    join things as subjects on subjects.entity = subject
    join things as objects on objects.entity = object
    where subject = object
        or not (allows(subject_types, subjects.type) and allows(object_types, objects.type))
)
select fact, if(subject = object, 'self_relation', 'entity_type') as reason, null::bigint as winner
from suspects
left join types as subjects on subjects.entity = subject
left join types as objects on objects.entity = object
group by fact, subject, object
having subject = object
    or not (bool_or(allows(subject_types, subjects.type)) and bool_or(allows(object_types, objects.type)));
