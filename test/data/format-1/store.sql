PRAGMA application_id = 1768187245;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE entities (
  id                  INTEGER PRIMARY KEY,
  parent_id           INTEGER NOT NULL,  -- 0 for a metalake
  kind                TEXT    NOT NULL,
  name                TEXT    NOT NULL,
  current_version     INTEGER NOT NULL,
  deleted_at          INTEGER,
  dropped_by          INTEGER,           -- the request that an undrop would reverse
  purged_through      INTEGER NOT NULL DEFAULT 0,  -- the journal may lack versions up to this
  definition          TEXT    NOT NULL,
  properties          TEXT    NOT NULL,
  -- The large columns come last, so that reading the others stops short of them.
  internal_properties TEXT    NOT NULL,
  extension           TEXT    NOT NULL
);
INSERT INTO entities VALUES(1,0,'metalake','default',1,NULL,NULL,0,'{}','{}','{}','{}');
INSERT INTO entities VALUES(2,1,'catalog','shop',1,NULL,NULL,0,'{}','{"comment":"The web shop","owner":"sales"}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYjgwYzhmZWYtYTY3Ny01MzQwLTg1ZmItMmMxNjJkNzVkZjAzgGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(3,2,'schema','sales',2,NULL,NULL,0,'{}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjMjM0MmFhMjAtNmNiNi01M2M4LTk3NjQtNjFiY2FjMTdiZGNjgGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(4,3,'schema','eu.north',3,NULL,NULL,0,'{}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjMzM0YjZiMzEtMTJhMi01YmZjLWJmNGYtODcwYzA5NTRiMzQzgGUlAWY7dEN9X777-kBjYjc1NmRjYjAtMzYwMC01MjVkLWJhY2ItMjg1YzBmMWEwN2UyQSUBZjt0Q31fvvv6QGNlMWU1Yjc4OC1mNDI5LTVhMzItOWY3ZS02Mzg2NTkyMWE1ZTVBJQFmO3RDfV---_k"}','{}');
INSERT INTO entities VALUES(5,3,'table','orders',2,NULL,NULL,0,'{"partition-spec":{"fields":[{"field-id":1000,"name":"placed_day","source-id":2,"transform":"day"},{"field-id":1001,"name":"id_bucket_16","source-id":1,"transform":"bucket[16]"}],"spec-id":0},"schema":{"fields":[{"doc":"Ours","id":1,"name":"id","required":true,"type":"long"},{"doc":"With tax","id":3,"name":"total","required":false,"type":"decimal(12,2)"},{"id":2,"name":"placed","required":false,"type":"timestamptz"},{"id":4,"name":"address","required":false,"type":{"fields":[{"id":8,"name":"city","required":false,"type":"string"},{"id":9,"name":"zip","required":false,"type":"int"},{"id":13,"name":"street","required":false,"type":"string"}],"type":"struct"}},{"id":5,"name":"labels","required":false,"type":{"element":"string","element-id":10,"element-required":false,"type":"list"}},{"id":6,"name":"counts","required":false,"type":{"key":"string","key-id":11,"type":"map","value":"int","value-id":12,"value-required":false}}],"identifier-field-ids":[1],"schema-id":0,"type":"struct"},"sort-order":{"fields":[{"direction":"desc","null-order":"nulls-last","source-id":2,"transform":"identity"}],"order-id":1},"table-uuid":"1e416b26-25a4-45e6-a9b6-e4596eb5a300"}','{"owner":"billing"}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYzA5M2M3ZjYtNmVkZi01OTVlLTk1MzktNzBkZTc4OGVmYmFhgGUlAWY7dEN9X777-kBjZmY2YzVhMDgtYjJmYS01NmI2LWFjMDAtNjgzMGY0MDc0YjZhQSUBZjt0Q31fvvv5"}','{"format-version":2,"last-column-id":13,"last-partition-id":1001,"last-updated-ms":1798236051113}');
INSERT INTO entities VALUES(6,4,'table','注文',4,NULL,NULL,0,'{"schema":{"fields":[{"id":1,"name":"id","required":false,"type":"uuid"}],"schema-id":0,"type":"struct"},"table-uuid":"24de3e9c-a966-4827-b615-496090c7f067"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYWZjYTQ4ZTktNTllYS01YTI4LWI4YTQtODhlMGNjNmVkYTFjgGUlAWY7dEN9X777-kBjYzY1NzdhYmUtOGMwZi01YTAyLWFjODQtYWE5NGMyMjQ3YjFlQSUBZjt0Q31fvvv5"}','{"format-version":2,"last-column-id":1,"last-partition-id":999,"last-updated-ms":1798236051124}');
INSERT INTO entities VALUES(7,2,'schema','old',2,1798236051243,9,0,'{}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYzA2MjQzZGMtZWFlZC01ZGRmLWJjMzQtYzI4YWU2Yzg5ZWRlgGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(8,7,'table','carts',2,1798236051243,9,0,'{"schema":{"fields":[{"id":1,"name":"id","required":false,"type":"int"}],"schema-id":0,"type":"struct"},"table-uuid":"43514a2b-1997-4195-bc4d-99f46515224d"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjNWJkMjA4NjYtMzQ3OC01M2Y3LWJjNzktZDJhYWUzMDRiNDQzgGUlAWY7dEN9X777-Q"}','{"format-version":2,"last-column-id":1,"last-partition-id":999,"last-updated-ms":1798236051144}');
INSERT INTO entities VALUES(9,0,'metalake','prod',1,NULL,NULL,0,'{}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjM2E4YjlkNGMtYjI5Mi01MTUzLWIxNjAtNzBmNDNhMTg5OTllgGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(10,9,'catalog','lake',2,NULL,NULL,0,'{}','{"comment":"The lake"}','{}','{}');
INSERT INTO entities VALUES(11,10,'schema','raw',1,NULL,NULL,0,'{}','{}','{}','{}');
INSERT INTO entities VALUES(12,11,'table','events',2,NULL,NULL,0,'{"schema":{"fields":[{"id":1,"name":"at","required":false,"type":"timestamp"},{"id":2,"name":"body","required":false,"type":"binary"}],"schema-id":0,"type":"struct"},"table-uuid":"e6615203-5c9d-45f9-b8dd-3b449bed56e6"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjMzk1NzBlYTMtNzgwZi01YWZkLTgxM2MtZGIzNTY5YjY5NmE3gGUlAWY7dEN9X777-kBjZjBiNTZmNDktZDcyZi01NzFjLWI3MTQtYzViZjk5NTFiOWJmQSUBZjt0Q31fvvv5"}','{"format-version":2,"last-column-id":2,"last-partition-id":999,"last-updated-ms":1798236051288}');
INSERT INTO entities VALUES(13,10,'schema','clean',1,NULL,NULL,0,'{}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjMTJmMTgxMDQtMzZhMi01ODEwLWE4MTEtZTYxNmU1MzE0NDQ5gGUlAWY7dEN9X777-Q"}','{}');
CREATE TABLE requests (
  id         INTEGER PRIMARY KEY,
  time       INTEGER NOT NULL,
  actor      TEXT    NOT NULL,
  metalake   TEXT    NOT NULL,
  request    TEXT    NOT NULL,
  targets    TEXT    NOT NULL,
  carrier_id INTEGER NOT NULL,
  version    INTEGER NOT NULL,
  key        TEXT,
  expiry     INTEGER
);
INSERT INTO requests VALUES(1,1798236051077,'fixture','default','{"op":"create-metalake","name":"default"}','[[1,1]]',1,1,NULL,NULL);
INSERT INTO requests VALUES(2,1798236051084,'fixture','default','{"op":"create-catalog","name":"shop","set":{"owner":"sales"},"comment":"The web shop"}','[[2,1]]',2,1,'b80c8fef-a677-5340-85fb-2c162d75df03',253402300799999);
INSERT INTO requests VALUES(3,1798236051093,'fixture','default','{"op":"create-schema","name":"shop.sales.\"eu.north\"","parents":true}','[[4,1]]',4,1,'334b6b31-12a2-5bfc-bf4f-870c0954b343',253402300799999);
INSERT INTO requests VALUES(4,1798236051103,'fixture','default','{"op":"create-table","name":"shop.sales.orders","columns":"id long not null, placed timestamptz, total decimal(10,2) comment ''With tax'', address struct<city: string, zip: int>, tags list<string>, counts map<string, int>, note string","primary_key":"id","partition_by":"day(placed), bucket(16, id)","sort_by":"placed desc"}','[[5,1]]',5,1,'c093c7f6-6edf-595e-9539-70de788efbaa',253402300799999);
INSERT INTO requests VALUES(5,1798236051113,'fixture','default','{"op":"alter","name":"shop.sales.orders","changes":[{"add_column":"address.street string"},{"set_type":"total=decimal(12,2)"},{"rename_column":"tags=labels"},{"drop_column":"note"},{"move_column":"total after id"},{"column_comment":"id=Ours"},{"set":{"owner":"billing"}},{"unset":"draft"}],"if_version":1}','[[5,2]]',5,2,'ff6c5a08-b2fa-56b6-ac00-6830f4074b6a',253402300799999);
INSERT INTO requests VALUES(6,1798236051124,'fixture','default','{"op":"create-table","name":"shop.sales.注文","columns":"id uuid"}','[[6,1]]',6,1,'afca48e9-59ea-5a28-b8a4-88e0cc6eda1c',253402300799999);
INSERT INTO requests VALUES(7,1798236051134,'fixture','default','{"op":"rename","name":"shop.sales.注文","new_name":"shop.sales.\"eu.north\".注文"}','[[6,2]]',6,2,'c6577abe-8c0f-5a02-ac84-aa94c2247b1e',253402300799999);
INSERT INTO requests VALUES(8,1798236051144,'fixture','default','{"op":"create-table","name":"shop.old.carts","columns":"id int","parents":true}','[[8,1]]',8,1,'5bd20866-3478-53f7-bc79-d2aae304b443',253402300799999);
INSERT INTO requests VALUES(9,1798236051243,'fixture','default','{"op":"drop","name":"shop.old","cascade":true}','[[7,2]]',7,2,'c06243dc-eaed-5ddf-bc34-c28ae6c89ede',253402300799999);
INSERT INTO requests VALUES(10,1798236051252,'fixture','default','{"op":"drop","name":"shop.sales.\"eu.north\"","cascade":true}','[[4,2]]',4,2,'b756dcb0-3600-525d-bacb-285c0f1a07e2',253402300799999);
INSERT INTO requests VALUES(11,1798236051261,'fixture','default','{"op":"undrop","name":"shop.sales.\"eu.north\""}','[[4,3]]',4,3,'e1e5b788-f429-5a32-9f7e-63865921a5e5',253402300799999);
INSERT INTO requests VALUES(12,1798236051271,'fixture','default','{"op":"drop","name":"shop.sales.absent","if_exists":true}','[null]',3,2,'2342aa20-6cb6-53c8-9764-61bcac17bdcc',253402300799999);
INSERT INTO requests VALUES(13,1798236051279,'fixture','prod','{"op":"create-metalake","name":"prod"}','[[9,1]]',9,1,'3a8b9d4c-b292-5153-b160-70f43a18999e',253402300799999);
INSERT INTO requests VALUES(14,1798236051288,'fixture','prod','{"op":"create-table","name":"lake.raw.events","columns":"at timestamp","parents":true}','[[12,1]]',12,1,'f0b56f49-d72f-571c-b714-c5bf9951b9bf',253402300799999);
INSERT INTO requests VALUES(15,1798236051288,'fixture','prod','{"op":"alter","name":"lake.raw.events","changes":[{"add_column":"body binary"}]}','[[12,2]]',12,2,'39570ea3-780f-5afd-813c-db3569b696a7',253402300799999);
INSERT INTO requests VALUES(16,1798236051297,'fixture','prod','{"op":"create-schema","name":"lake.clean"}','[[13,1]]',13,1,NULL,NULL);
INSERT INTO requests VALUES(17,1798236051297,'fixture','prod','{"op":"alter","name":"lake","changes":[{"comment":"The lake"}]}','[[10,2]]',10,2,NULL,NULL);
INSERT INTO requests VALUES(18,1798236051297,'fixture','prod','{"op":"apply","steps":2,"digest":"8d4be221-6855-5d67-a0e7-41d352101484"}','[[13,1],[10,2]]',13,1,'12f18104-36a2-5810-a811-e616e5314449',253402300799999);
CREATE TABLE versions (
  entity_id   INTEGER NOT NULL,
  version     INTEGER NOT NULL,
  request_id  INTEGER NOT NULL,
  differences TEXT    NOT NULL,
  PRIMARY KEY (entity_id, version, request_id)
) WITHOUT ROWID;
INSERT INTO versions VALUES(1,1,1,'[["metalake","default",null,""]]');
INSERT INTO versions VALUES(2,1,2,'[["catalog","shop",null,""],["property","comment",null,"The web shop"],["property","owner",null,"sales"]]');
INSERT INTO versions VALUES(3,1,3,'[["schema","shop.sales",null,""]]');
INSERT INTO versions VALUES(3,2,12,'[]');
INSERT INTO versions VALUES(4,1,3,'[["schema","shop.sales.\"eu.north\"",null,""]]');
INSERT INTO versions VALUES(4,2,10,'[["schema","shop.sales.\"eu.north\"","",null]]');
INSERT INTO versions VALUES(4,3,11,'[["schema","shop.sales.\"eu.north\"",null,""]]');
INSERT INTO versions VALUES(5,1,4,'[["table","shop.sales.orders",null,""],["column","id",null,"long not null"],["column","placed",null,"timestamptz"],["column","total",null,"decimal(10,2) comment ''With tax''"],["column","address",null,"struct<city: string, zip: int>"],["column","tags",null,"list<string>"],["column","counts",null,"map<string, int>"],["column","note",null,"string"],["primary key","",null,"id"],["partitioning","",null,"day(placed), bucket(16, id)"],["sort order","",null,"placed desc"]]');
INSERT INTO versions VALUES(5,2,5,'[["column","address.street",null,"string"],["column","total","decimal(10,2) comment ''With tax''","decimal(12,2) comment ''With tax''"],["column","","tags","labels"],["column","note","string",null],["column position","total","3","2"],["column","id","long not null","long not null comment ''Ours''"],["property","owner",null,"billing"]]');
INSERT INTO versions VALUES(6,1,6,'[["table","shop.sales.注文",null,""],["column","id",null,"uuid"]]');
INSERT INTO versions VALUES(6,2,7,'[["name","","shop.sales.注文","shop.sales.\"eu.north\".注文"]]');
INSERT INTO versions VALUES(6,3,10,'[["table","shop.sales.\"eu.north\".注文","",null]]');
INSERT INTO versions VALUES(6,4,11,'[["table","shop.sales.\"eu.north\".注文",null,""]]');
INSERT INTO versions VALUES(7,1,8,'[["schema","shop.old",null,""]]');
INSERT INTO versions VALUES(7,2,9,'[["schema","shop.old","",null]]');
INSERT INTO versions VALUES(8,1,8,'[["table","shop.old.carts",null,""],["column","id",null,"int"]]');
INSERT INTO versions VALUES(8,2,9,'[["table","shop.old.carts","",null]]');
INSERT INTO versions VALUES(9,1,13,'[["metalake","prod",null,""]]');
INSERT INTO versions VALUES(10,1,14,'[["catalog","lake",null,""]]');
INSERT INTO versions VALUES(10,2,17,'[["property","comment",null,"The lake"]]');
INSERT INTO versions VALUES(11,1,14,'[["schema","lake.raw",null,""]]');
INSERT INTO versions VALUES(12,1,14,'[["table","lake.raw.events",null,""],["column","at",null,"timestamp"]]');
INSERT INTO versions VALUES(12,2,15,'[["column","body",null,"binary"]]');
INSERT INTO versions VALUES(13,1,16,'[["schema","lake.clean",null,""]]');
INSERT INTO versions VALUES(13,1,18,'[]');
CREATE TABLE key_claims (
  key        TEXT PRIMARY KEY,
  entity_id  INTEGER NOT NULL,
  request_id INTEGER,
  expiry     INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO key_claims VALUES('12f18104-36a2-5810-a811-e616e5314449',13,18,253402300799999);
INSERT INTO key_claims VALUES('2342aa20-6cb6-53c8-9764-61bcac17bdcc',3,12,253402300799999);
INSERT INTO key_claims VALUES('334b6b31-12a2-5bfc-bf4f-870c0954b343',4,3,253402300799999);
INSERT INTO key_claims VALUES('39570ea3-780f-5afd-813c-db3569b696a7',12,15,253402300799999);
INSERT INTO key_claims VALUES('3a8b9d4c-b292-5153-b160-70f43a18999e',9,13,253402300799999);
INSERT INTO key_claims VALUES('5bd20866-3478-53f7-bc79-d2aae304b443',8,8,253402300799999);
INSERT INTO key_claims VALUES('afca48e9-59ea-5a28-b8a4-88e0cc6eda1c',6,6,253402300799999);
INSERT INTO key_claims VALUES('b756dcb0-3600-525d-bacb-285c0f1a07e2',4,10,253402300799999);
INSERT INTO key_claims VALUES('b80c8fef-a677-5340-85fb-2c162d75df03',2,2,253402300799999);
INSERT INTO key_claims VALUES('c06243dc-eaed-5ddf-bc34-c28ae6c89ede',7,9,253402300799999);
INSERT INTO key_claims VALUES('c093c7f6-6edf-595e-9539-70de788efbaa',5,4,253402300799999);
INSERT INTO key_claims VALUES('c6577abe-8c0f-5a02-ac84-aa94c2247b1e',6,7,253402300799999);
INSERT INTO key_claims VALUES('e1e5b788-f429-5a32-9f7e-63865921a5e5',4,11,253402300799999);
INSERT INTO key_claims VALUES('f0b56f49-d72f-571c-b714-c5bf9951b9bf',12,14,253402300799999);
INSERT INTO key_claims VALUES('ff6c5a08-b2fa-56b6-ac00-6830f4074b6a',5,5,253402300799999);
CREATE TABLE next_ids (
  entity_id  INTEGER NOT NULL,
  request_id INTEGER NOT NULL
);
INSERT INTO next_ids VALUES(14,19);
CREATE UNIQUE INDEX live_names ON entities (parent_id, name) WHERE deleted_at IS NULL;
CREATE INDEX dropped_names ON entities (parent_id, name) WHERE deleted_at IS NOT NULL;
CREATE INDEX requests_by_key ON requests (key) WHERE key IS NOT NULL;
CREATE INDEX versions_by_request ON versions (request_id);
CREATE INDEX claims_by_entity ON key_claims (entity_id, key, request_id, expiry);
COMMIT;
