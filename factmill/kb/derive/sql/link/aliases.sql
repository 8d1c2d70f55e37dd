-- The alias table: what titles, redirects, bold type and links call each known entity.

create or replace table aliases as
with places_for_topics as (
    select links.name, entity
    from links
    join (select entity, name as title_name from known where is_topic(label)) using (entity)
    semi join (from spans where kind = 'place') using (doc, start_char, name)
    where links.name <> title_name
),
named as (
    -- [[Rock music|rock]] says nothing about the name "Rock".
    select name, entity, original
    from links join docs using (doc) anti join places_for_topics using (name, entity)
    where text <> lower(text) or text = upper(text)
    union
    select name, entity, original from anchors join docs using (doc) where method = 'subject' and is_whole
),
titles as (
    select title, entity from final_titles join known using (entity_id)
    union
    select label, entity from known
),
uses as (
    select name, entity, count(*) as uses, false as is_title, 0 as imported from named group by all
    union all
    select name_of(title), entity, 0, true, 0 from titles
    union all
    select name_of(before_comma(title)), entity, 0, false, 0 from titles where qualifier_of(title) is not null
    union all
    select name_of(unqualified(title)), entity, 0, false, 0 from titles where ends_with(title, ')')
    union all
    select alias, entity, uses, alias = name_of(known.label), uses
    from imported_names join known using (entity_id)
    where alias is not null
)
select name, entity, sum(uses)::integer as uses, sum(imported)::integer as imported_uses,
    bool_or(is_title) as is_title
from uses
group by name, entity;

-- How often each known entity is tagged as each kind.
create or replace table entity_kinds as
select entity, kind, count(*) as uses
from (
    select entity, kind from anchors
    union all
    select entity, coalesce(kind, 'other')::kind
    from imported_entities join known using (entity_id) left join kinds using (type)
    where type is not null
)
group by all;
