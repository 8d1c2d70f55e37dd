-- Facts that cannot hold whatever else does.

create or replace table losses as
select fact, if(subject = object, 'self_relation', 'entity_type') as reason, null::bigint as winner
from standing
join relation_rules using (relation)
join things as subjects on subjects.entity = subject
join things as objects on objects.entity = object
where subject = object
    or (len(subject_types) > 0 and not list_contains(subject_types, subjects.type))
    or (len(object_types) > 0 and not list_contains(object_types, objects.type));
