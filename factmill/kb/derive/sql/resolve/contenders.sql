-- The facts that have a rival under some constraint. A lower `place` is better supported.

create or replace table rival_relations as
select one.relation, other.relation as rival, rule
from declared_pairs
join relation_rules as one using (relation_id)
join relation_rules as other on other.relation_id = other_id
where rule <> 'inverse';

create or replace table contenders as
with constrained as (
    select fact, subject, relation, object, weight, confidence, derived_by, single_valued
    from standing join relation_rules using (relation) anti join losses using (fact)
    where single_valued or acyclic
        or relation in (select relation from rival_relations union select rival from rival_relations)
),
described as (
    select constrained.*, node,
        if(earliest is null, null, {earliest: earliest, latest: latest}) as period,
        -- A date that cannot be read, such as "4 May", never beats one that can.
        coalesce(kind = 'date', false) and earliest is null as is_vague
    from constrained
    join things on entity = object
    left join nodes using (entity)
    left join kinds using (type)
)
select * exclude (weight, confidence, derived_by),
    row_number() over (
        order by fact not in (from accepted), is_vague, weight desc, confidence desc, derived_by nulls first, fact) as place
from described;
