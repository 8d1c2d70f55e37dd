-- What linking needs from another KB's published tables, in the form of `formats.ALIASES`.

create view their_spans as
select doc_id as doc, lower(text) as name, start_char from their_mentions where link_method <> 'value';

create table their_surroundings as from opening_names('their_spans');

create table their_sightings as
select entity_id as entity, doc_id as doc, bool_or(link_method = 'subject') as is_own_page
from their_mentions
where link_method in ('subject', 'link')
group by all;

-- One row for each alias and each context name: lists would be built in memory.
create view imported as
with rows as (
    select entity_id, alias, uses from their_aliases
    union all by name
    select entity as entity_id, name as context, weight
    from profiles_of('their_sightings', 'their_surroundings')
    qualify row_number() over (partition by entity order by weight desc, name) <= 60
)
select entity_id, label, type, qid, qid_method, url, alias, uses, context, weight
from their_entities join rows using (entity_id)
order by entity_id, alias, context;
