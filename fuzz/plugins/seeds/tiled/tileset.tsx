<tileset name="tiles" tilewidth="2" tileheight="2" margin="1" spacing="1" tilecount="4" columns="2">
 <tileoffset x="1" y="-1"/>
 <image source="image.png" width="8" height="8"/>
 <tile id="0" type="Wall"><objectgroup><object id="1" x="0" y="1" width="2" height="1"/></objectgroup></tile>
 <tile id="1">
  <properties><property name="solid" type="bool" value="false"/></properties>
  <animation><frame tileid="1" duration="10"/><frame tileid="2" duration="20"/></animation>
 </tile>
</tileset>
