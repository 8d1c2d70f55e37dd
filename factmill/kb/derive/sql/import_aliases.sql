-- What linking needs from another KB's published tables, in the form of `formats.ALIASES`.

create table their_surroundings as
select doc_id as doc, unnest(min_by(name, (start_char, name), 40)) as name
from (
    select doc_id, lower(text) as name, min(start_char) as start_char
    from their_mentions
    where link_method <> 'value'
    group by all
)
group by doc_id;

create table their_sightings as
select entity_id as entity, doc_id as doc, bool_or(link_method = 'subject') as is_own_page
from their_mentions
where link_method in ('subject', 'link')
group by all;

create view imported as
with names as (
    select entity_id, list({name: alias, uses: uses} order by alias) as aliases
    from their_aliases
    group by entity_id
),
contexts as (
    select entity as entity_id, max_by({name: name, weight: weight}, (weight, name), 100) as context
    from profiles_of('their_sightings', 'their_surroundings')
    group by entity
)
select entity_id, label, type, qid, qid_method, url, aliases, context
from their_entities join names using (entity_id) left join contexts using (entity_id)
order by entity_id;
