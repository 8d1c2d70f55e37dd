-- Choose among a name's entities, or none of them: a score of 0 stands for a thing not yet known.

create or replace table choices as
with scored as (
    select item, entity,
        ln((uses + 0.5) / (name_uses + 0.5)) + 0.3 * ln(1 + uses)
        + 1.5 * is_title::integer
        + 1.5 * ln(2 * kind_share)
        + if(is_plain, 3, 1.2 * ln(1 + context))
        + coalesce(2.5 * qualifier_share - 1.5, 0)
        + if(is_distinctive, 0, -2.5) as score
    from features
)
select doc, name, type, entity
from (
    select item, arg_max(entity, (round(score, 6), -entity)) as entity
    from scored
    where score > 0
    group by item
)
join open_names using (item);

alter table clusters add column is_by_alias boolean default false;
update clusters set entity = choices.entity, is_by_alias = true
from choices
where clusters.entity is null
    and clusters.doc = choices.doc and clusters.name = choices.name and clusters.type = choices.type;
