-- The tables that linking settles, as views named published_<table>. tables.py has their columns.

create or replace view published_documents as
from (select doc_id, text from stored_texts) join docs using (doc_id);

create or replace view published_mentions as
from linked join (select doc, doc_id from docs) using (doc) join (select entity, entity_id from things) using (entity)
where is_shown;

create or replace view published_skipped as from stored_skipped;
